import { useId, useLayoutEffect, useRef, useState } from "react";
import type { WorktreeBases } from "../api/generated";
import { Input } from "../parts/components/Fields";
import { isSendKey } from "../parts/lib/keys";
import { SuggestionList } from "../parts/prompt/completion/SuggestionList";
import { useListKeys } from "../parts/prompt/completion/useListKeys";
import { type Base, labelOf, searchBases } from "./bases";
import styles from "./NewThread.module.css";

interface Props {
  bases: WorktreeBases;
  base: Base;
  branch: string;
  onBase: (base: Base) => void;
  onBranch: (branch: string) => void;
  onEnter: () => void;
}

export function WorktreeFields({ bases, base, branch, onBase, onBranch, onEnter }: Props) {
  const id = useId();
  const [open, setOpen] = useState(false);
  /** Absent while the field shows what is chosen. */
  const [query, setQuery] = useState<string>();
  const items = searchBases(bases, query ?? "");
  const list = open ? { label: "Bases", items, status: items[0] ? undefined : "No listed branch matches" } : undefined;

  // The list hangs under the field, and must end within the window.
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (open) root.current?.style.setProperty("--top", `${root.current.getBoundingClientRect().bottom}px`);
  }, [open]);

  function close(chosen?: Base) {
    if (chosen) onBase(chosen);
    setQuery(undefined);
    setOpen(false);
  }
  // What was typed and not picked is taken as a name, which the host may refuse: the old base would be a wrong one.
  const typed = query?.trim();
  const settle = () => close(items[0]?.label === typed ? items[0]?.word : typed);
  const { active, takeKey } = useListKeys({
    list,
    typed: query ?? "",
    onPick: ({ word }) => close(word),
    onDismiss: close,
  });

  return (
    <div ref={root} className={styles.start}>
      {list && <SuggestionList id={id} list={list} active={active} onPick={({ word }) => close(word)} />}
      <div className={styles.fields}>
        <label htmlFor={`${id}base`}>Start from</label>
        <Input
          id={`${id}base`}
          role="combobox"
          aria-expanded={open}
          aria-controls={list && id}
          aria-activedescendant={list?.items[active] && `${id}-${active}`}
          autoComplete="off"
          spellCheck={false}
          placeholder="Search the branches"
          value={query ?? labelOf(base, bases)}
          onClick={({ currentTarget }) => {
            if (!open) currentTarget.select();
            setOpen(true);
          }}
          onChange={({ target }) => {
            setQuery(target.value);
            setOpen(true);
          }}
          onBlur={settle}
          onKeyDown={(event) => {
            // Tab through a list that was only opened chooses nothing.
            if ((event.key === "Tab" && !typed) || takeKey(event)) return;
            if (event.key === "ArrowDown") setOpen(true);
            else if (isSendKey(event)) onEnter();
            else return;
            event.preventDefault();
          }}
        />
        <label htmlFor={`${id}branch`}>New branch</label>
        <Input
          id={`${id}branch`}
          autoComplete="off"
          spellCheck={false}
          placeholder="Named after the task"
          value={branch}
          onChange={({ target }) => onBranch(target.value)}
          onKeyDown={(event) => {
            if (!isSendKey(event)) return;
            event.preventDefault();
            onEnter();
          }}
        />
      </div>
    </div>
  );
}
