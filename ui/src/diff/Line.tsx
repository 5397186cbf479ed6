import { memo } from "react";
import { count } from "../lib/format";
import { SYNTAX } from "../markdown/syntax";
import styles from "./Line.module.css";
import { type DiffLine, isChange } from "./lines";
import type { Paint } from "./usePaint";

/** In characters. More, as in a minified file, is drawn only on request. */
export const LONG_LINE = 2000;

const SIGNS: Record<DiffLine["kind"], string> = { added: "+", removed: "−", kept: "", gap: "⋯", note: "" };
/** These draw nothing or reorder their neighbours, so a change to them would not be seen. */
const UNSEEN = /[\r\u200b\u202a-\u202e\u2066-\u2069\ufeff]/g;

interface Props {
  line: DiffLine;
  index: number;
  paint: Paint;
  /** Leaves out what comes after `LONG_LINE`. */
  clipped?: boolean;
}

/** One row of any diff. */
export const Line = memo(({ line, index, paint, clipped }: Props) => {
  const left = clipped ? line.text.length - LONG_LINE : 0;
  const pieces = left > 0 ? [{ text: line.text.slice(0, LONG_LINE), marked: false }] : paint(index);
  return (
    <div className={styles.line} data-kind={line.kind}>
      <span data-number>{line.number}</span>
      <span>{SIGNS[line.kind]}</span>
      <code className={SYNTAX}>
        {pieces.map(({ text, className, marked }, place) => {
          const Tag = marked ? "mark" : "span";
          return (
            <Tag key={place} className={className}>
              {isChange(line) ? text.replace(UNSEEN, spellOut) : text}
            </Tag>
          );
        })}
        {left > 0 && <small>Show {count(left, "more character")}</small>}
        {line.ending && <small>{line.ending}</small>}
      </code>
    </div>
  );
});

function spellOut(character: string): string {
  return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
}
