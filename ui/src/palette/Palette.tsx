import { Search } from "lucide-react";
import { createElement, Fragment, type KeyboardEvent, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import { Key } from "../parts/components/Key";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { useThreads } from "../parts/threads/store";
import { actionEntries, type Entry, matchEntries, threadEntries } from "./entries";
import styles from "./Palette.module.css";
import { useSearch } from "./useSearch";

export function showPalette() {
  showDialog((close) => <Palette onClose={close} />);
}

function Palette({ onClose }: DialogProps) {
  const [typed, setTyped] = useState("");
  // By id, so that an answer that comes late does not move another entry under the cursor.
  const [cursor, setCursor] = useState<string>();
  // Set by an Enter that came while only the search could still find something.
  const [early, setEarly] = useState(false);
  const chosen = useRef<Entry>(undefined);
  const listId = useId();
  const { threads = [] } = useThreads();
  const query = typed.trim();
  const search = useSearch(query);

  const actions = { name: "Actions", entries: actionEntries(query) };
  const titles = { name: query ? "Threads" : "Recent threads", entries: threadEntries(query, threads) };
  const turns = {
    name: "In conversations",
    entries: matchEntries(search.matches),
  };
  const groups = (query ? [actions, titles, turns] : [titles, actions]).filter(({ entries }) => entries.length > 0);
  const usable = groups.flatMap(({ entries }) => entries).filter(({ run }) => run);
  const active = usable.find(({ id }) => id === cursor) ?? usable[0];
  const idOf = (entry: Entry) => `${listId}-${entry.id.replaceAll(" ", "-")}`;

  function choose(entry: Entry | undefined) {
    if (!entry?.run) return;
    chosen.current = entry;
    onClose();
  }

  const caughtUp = useEffectEvent(() => {
    if (early) choose(active);
    setEarly(false);
  });
  useEffect(() => {
    if (!search.loading) caughtUp();
  }, [search.loading]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setCursor(active && usable.at((usable.indexOf(active) + step) % usable.length)?.id);
    else if (event.key !== "Enter") return;
    else if (search.loading && !cursor && (!active || active.snippet)) setEarly(true);
    else choose(active);
    event.preventDefault();
  }

  const outcome = groups[0] ? [] : [search.loading ? "Searching…" : "Nothing matches."];
  const status = [...outcome, ...search.gaps].join(" ");
  return (
    // What is chosen runs once the focus is back, so that it can move the focus, or open a dialog that returns it.
    <Dialog title="Command palette" size="large" bare onGone={() => chosen.current?.run?.()} onClose={onClose}>
      <div className={styles.field}>
        <Search />
        <input
          role="combobox"
          aria-label="Search actions, threads and conversations"
          aria-expanded={groups.length > 0}
          aria-controls={listId}
          aria-activedescendant={active && idOf(active)}
          placeholder="Search actions, threads and conversations"
          dir="auto"
          spellCheck={false}
          data-initial-focus
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            setCursor(undefined);
            setEarly(false);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      {/* The field keeps the focus, so a press must not take it. */}
      <div
        id={listId}
        className={styles.list}
        role="listbox"
        aria-label="Results"
        hidden={groups.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {groups.map(({ name, entries }) => (
          // biome-ignore lint/a11y/useSemanticElements: a listbox takes no fieldset
          <div key={name} className={styles.group} role="group" aria-label={name}>
            <p aria-hidden>{name}</p>
            {entries.map((entry) => (
              <Option key={entry.id} id={idOf(entry)} entry={entry} active={entry === active} onChoose={choose} />
            ))}
          </div>
        ))}
      </div>
      {status && (
        <p className={styles.status} role="status">
          {status}
        </p>
      )}
    </Dialog>
  );
}

interface OptionProps {
  id: string;
  entry: Entry;
  active: boolean;
  onChoose: (entry: Entry) => void;
}

function Option({ id, entry, active, onChoose }: OptionProps) {
  const { label, detail, chord, snippet, run } = entry;
  const parts = snippet?.map(({ text, hit }) => (hit ? createElement("mark", null, text) : text));
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the field handles the keys
    <div
      id={id}
      ref={active ? reveal : undefined}
      className={styles.option}
      role="option"
      tabIndex={-1}
      aria-selected={active}
      aria-disabled={!run}
      onClick={() => onChoose(entry)}
    >
      <div>
        <span className="one-line" dir="auto">
          {label}
        </span>{" "}
        <span className={`${styles.detail} one-line`}>{detail}</span>
        {chord && <Key chord={chord} />}
      </div>
      {parts && (
        <p className={styles.snippet} dir="auto">
          {createElement(Fragment, null, ...parts)}
        </p>
      )}
    </div>
  );
}

function reveal(option: HTMLElement | null) {
  option?.scrollIntoView({ block: "nearest" });
}
