import { memo } from "react";
import { count } from "../lib/format";
import { spellOutInvisible } from "../lib/invisible";
import { SYNTAX } from "../markdown/syntax";
import styles from "./Line.module.css";
import { type DiffLine, isChange } from "./lines";
import type { Paint } from "./usePaint";

/** In characters. More, as in a minified file, is drawn only on request. */
export const LONG_LINE = 2000;

const SIGNS: Record<DiffLine["kind"], string> = { added: "+", removed: "−", kept: "", gap: "⋯", note: "" };

interface Props {
  line: DiffLine;
  index: number;
  /** In place of the line's own, for the old side of a split view. */
  number?: number;
  paint: Paint;
  /** Leaves out what comes after `LONG_LINE`. */
  clipped?: boolean;
}

/** One row of any diff. */
export const Line = memo(({ line, index, number = line.number, paint, clipped }: Props) => {
  const left = clipped ? line.text.length - LONG_LINE : 0;
  const pieces = left > 0 ? [{ text: line.text.slice(0, LONG_LINE), marked: false }] : paint(index);
  return (
    <div className={styles.line} data-kind={line.kind}>
      <span data-number>{number}</span>
      <span>{SIGNS[line.kind]}</span>
      <code className={SYNTAX}>
        {pieces.map(({ text, className, marked }, place) => {
          const Tag = marked ? "mark" : "span";
          return (
            <Tag key={place} className={className}>
              {isChange(line) ? spellOutInvisible(text) : text}
            </Tag>
          );
        })}
        {left > 0 && <small>Show {count(left, "more character")}</small>}
        {line.ending && <small>{line.ending}</small>}
      </code>
    </div>
  );
});
