import { createElement, Fragment } from "react";
import { Key } from "../parts/components/Key";
import { formatRecentTime } from "../parts/lib/format";
import type { Entry } from "./entries";
import styles from "./Palette.module.css";

interface Props {
  id: string;
  entry: Entry;
  active: boolean;
  onChoose: (entry: Entry) => void;
}

export function Option({ id, entry, active, onChoose }: Props) {
  const { label, detail, at, chord, snippet, scope } = entry;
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
      aria-disabled={!applies(entry)}
      data-narrows={scope !== undefined}
      // An entry that narrows the list puts another under the second half of a double click.
      onClick={({ detail }) => detail > 1 || onChoose(entry)}
    >
      <div>
        <span className="one-line" dir="auto">
          {label}
        </span>{" "}
        <span className={`${styles.detail} one-line`}>{detail}</span>
        {Number.isFinite(at) && <span className={styles.date}> {formatRecentTime(Number(at))}</span>}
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

export function applies({ run, scope }: Entry): boolean {
  return Boolean(run ?? scope);
}

function reveal(option: HTMLElement | null) {
  option?.scrollIntoView({ block: "nearest" });
}
