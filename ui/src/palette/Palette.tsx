import { ArrowLeft, Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import { IconButton } from "../parts/components/Button";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { useThreads } from "../parts/threads/store";
import type { Entry, Scope } from "./entries";
import { groupsFor } from "./groups";
import { applies, Option } from "./Option";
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
  // With what was typed before, to go back to.
  const [narrowed, setNarrowed] = useState<{ scope: Scope; typed: string }>();
  const field = useRef<HTMLInputElement>(null);
  const chosen = useRef<Entry>(undefined);
  const listId = useId();
  const { threads = [] } = useThreads();
  const query = typed.trim();
  const scope = narrowed?.scope;
  const search = useSearch(
    scope?.type === "project" ? "" : query,
    scope?.type === "thread" ? scope.threadId : undefined,
  );

  const groups = groupsFor(query, scope, threads, search.matches).filter(({ entries }) => entries.length > 0);
  const usable = groups.flatMap(({ entries }) => entries).filter(applies);
  const active = usable.find(({ id }) => id === cursor) ?? usable[0];
  const idOf = (entry: Entry) => `${listId}-${entry.id.replaceAll(/\s/g, "-")}`;

  function type(text: string) {
    setTyped(text);
    setCursor(undefined);
    setEarly(false);
  }

  function choose(entry: Entry | undefined) {
    if (entry?.scope) {
      setNarrowed({ scope: entry.scope, typed });
      // A project's name has done its work, while the words of a search still count.
      type(entry.scope.type === "project" ? "" : typed);
    } else if (entry?.run) {
      chosen.current = entry;
      onClose();
    }
  }

  function widen() {
    type(narrowed?.typed ?? "");
    setNarrowed(undefined);
    field.current?.focus();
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
  const status = [...outcome, ...new Set(groups.flatMap(({ gap }) => gap ?? [])), ...search.gaps].join(" ");
  return (
    // What is chosen runs once the focus is back, so that it can move the focus, or open a dialog that returns it.
    <Dialog
      title="Command palette"
      size="large"
      bare
      onEscape={scope && widen}
      onGone={() => chosen.current?.run?.()}
      onClose={onClose}
    >
      <div className={styles.field}>
        {scope ? <IconButton icon={ArrowLeft} label="Search everywhere" onClick={widen} /> : <Search />}
        {scope && <bdi className={`${styles.scope} one-line`}>{scope.title}</bdi>}
        <input
          ref={field}
          role="combobox"
          aria-label="Search actions, threads and conversations"
          aria-expanded={groups.length > 0}
          aria-controls={listId}
          aria-activedescendant={active && idOf(active)}
          placeholder={scope ? `Search this ${scope.type}` : "Search actions, projects, threads and conversations"}
          dir="auto"
          spellCheck={false}
          data-initial-focus
          value={typed}
          onChange={(event) => type(event.target.value)}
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
        {groups.map(({ id, name, entries }) => (
          // biome-ignore lint/a11y/useSemanticElements: a listbox takes no fieldset
          <div key={id} className={styles.group} role="group" aria-label={name}>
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
