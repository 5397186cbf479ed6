import { type KeyboardEvent, useLayoutEffect, useRef } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { ChangeKind, FileChange } from "../../api/generated";
import { Counts } from "./Counts";
import styles from "./FileList.module.css";

/** An action is what going back would do, so read forwards it is the opposite. */
const KINDS: Record<ChangeKind, string> = { restore: "Modified", remove: "Added", bringBack: "Deleted" };

export interface Ticks {
  has: (path: string) => boolean;
  set: (path: string, ticked: boolean) => void;
}

interface Props {
  files: FileChange[];
  selected: number;
  ticks?: Ticks;
  onSelect: (index: number) => void;
}

/** Any number of changed files. It is one stop for Tab, and the arrows move in it. */
export function FileList({ files, selected, ticks, onSelect }: Props) {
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
        {({ path, action, added, removed }, index) => {
          const slash = path.lastIndexOf("/");
          const roving = { tabIndex: index === selected ? 0 : -1, onKeyDown };
          return (
            <div className={styles.file} data-selected={index === selected}>
              {ticks && (
                <input
                  type="checkbox"
                  aria-label={path}
                  checked={ticks.has(path)}
                  onChange={(event) => ticks.set(path, event.target.checked)}
                  {...roving}
                />
              )}
              <button
                type="button"
                aria-current={index === selected}
                title={path}
                onClick={() => onSelect(index)}
                {...roving}
              >
                <b data-action={action} role="img" aria-label={KINDS[action]}>
                  {KINDS[action][0]}
                </b>
                <span className="one-line">
                  <bdi>{path.slice(slash + 1)}</bdi>{" "}
                  <bdi className={styles.folder}>{path.slice(0, Math.max(slash, 0))}</bdi>
                </span>
                <Counts changes={{ added, removed }} />
              </button>
            </div>
          );
        }}
      </Virtualizer>
    </div>
  );
}
