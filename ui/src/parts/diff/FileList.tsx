import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { ChangedFile, ChangeKind, FileChange } from "../../api/generated";
import { spellOutPath } from "../lib/invisible";
import { Counts } from "./Counts";
import styles from "./FileList.module.css";

/** An action is what going back would do, so read forwards it is the opposite. */
const KINDS: Record<ChangeKind, string> = { restore: "Modified", remove: "Added", bringBack: "Deleted" };

export interface Ticks {
  has: (path: string) => boolean;
  /** Whether the commit cannot do without it. */
  isFixed: (path: string) => boolean;
  set: (path: string, ticked: boolean) => void;
}

interface Props {
  files: (FileChange & Partial<ChangedFile>)[];
  selected: number;
  ticks?: Ticks;
  /** A mark for the end of a row. */
  after?: (path: string) => ReactNode;
  onSelect: (index: number) => void;
}

/** Any number of changed files. It is one stop for Tab, and the arrows move in it. */
export function FileList({ files, selected, ticks, after, onSelect }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  // The kind of control that the focus goes to in the next row.
  const moving = useRef<string>(undefined);

  useLayoutEffect(() => {
    list.current?.scrollToIndex(selected, { align: "nearest" });
    if (moving.current)
      box.current?.querySelector<HTMLElement>(`${moving.current}[tabindex="0"]`)?.focus({ preventScroll: true });
    moving.current = undefined;
  }, [selected]);

  function onKeyDown(event: KeyboardEvent) {
    const next = { ArrowDown: selected + 1, ArrowUp: selected - 1, Home: 0, End: files.length - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (!files[next] || next === selected) return;
    moving.current = event.currentTarget.tagName;
    onSelect(next);
  }

  return (
    <div ref={box} className={styles.files}>
      <Virtualizer ref={list} as="ul" item="li" data={files} itemSize={28} keepMounted={[selected]}>
        {({ path, action, added, removed, conflict, submodule }, index) => {
          const kind = conflict ? "Conflict" : submodule ? "Submodule" : KINDS[action];
          const isFixed = ticks?.isFixed(path);
          const name = spellOutPath(path);
          const slash = name.lastIndexOf("/");
          const roving = { tabIndex: index === selected ? 0 : -1, onKeyDown };
          return (
            <div className={styles.file} data-selected={index === selected}>
              {ticks && (
                <input
                  type="checkbox"
                  aria-label={name}
                  checked={ticks.has(path)}
                  aria-disabled={isFixed}
                  title={isFixed ? "Git needs it in this commit" : undefined}
                  onChange={(event) => isFixed || ticks.set(path, event.target.checked)}
                  {...roving}
                />
              )}
              <button
                type="button"
                aria-current={index === selected}
                title={name}
                onClick={() => onSelect(index)}
                {...roving}
              >
                <b data-kind-of-change={kind} role="img" aria-label={kind} title={kind}>
                  {kind[0]}
                </b>
                <span className="one-line">
                  <bdi>{name.slice(slash + 1)}</bdi>{" "}
                  <bdi className={styles.folder}>{name.slice(0, Math.max(slash, 0))}</bdi>
                </span>
                {after?.(path)}
                <Counts changes={{ added, removed }} />
              </button>
            </div>
          );
        }}
      </Virtualizer>
    </div>
  );
}
