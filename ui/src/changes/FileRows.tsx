// biome-ignore-all lint/a11y/useSemanticElements: a table cannot place its rows freely
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus, and points at its active row

import { Undo2, UnfoldVertical } from "lucide-react";
import type { ReactNode } from "react";
import type { Hunk } from "../api/generated";
import { IconButton } from "../parts/components/Button";
import { Line } from "../parts/diff/Line";
import type { DiffLine } from "../parts/diff/lines";
import { Sides } from "../parts/diff/Sides";
import { usePaint } from "../parts/diff/usePaint";
import { count } from "../parts/lib/format";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./Rows.module.css";
import type { Row, Section } from "./rows";

const NO_LINES: DiffLine[] = [];

interface Props {
  section: Section;
  index: number;
  /** With the two indexes, it makes each row's id. */
  id: string;
  start: number;
  tops: number[];
  /** The indexes of the rows to draw, in order. */
  drawn: number[];
  /** How many rows the sections before it have. */
  rowsBefore: number;
  selected?: [first: number, last: number];
  head: ReactNode;
  observe: (element: Element | null) => void;
  isWhole: (row: Row) => boolean;
  drawComment: (row: Row & { type: "comment" }) => ReactNode;
  /** Absent while the authors are hidden. */
  drawAuthor?: (row: number) => ReactNode;
  onDiscard?: (hunk: Hunk) => void;
  onRetry: () => void;
}

/** The rows of one file that are near the view. */
export function FileRows(props: Props) {
  const { section, index, id, start, tops, drawn, rowsBefore, selected, observe, drawAuthor, onDiscard } = props;
  const { path, file, read, rows, split } = section;
  const lines = read?.loaded?.lines ?? NO_LINES;
  const paint = usePaint(lines, path);

  function half(row: Row, at: number | undefined, number?: number) {
    const line = lines[at ?? -1];
    return line && <Line line={line} index={at ?? 0} number={number} paint={paint} clipped={!props.isWhole(row)} />;
  }

  function content(row: Row, at: number): ReactNode {
    switch (row.type) {
      case "head":
        return props.head;
      case "unread":
        return <span className="unseen">Reading the file…</span>;
      case "comment":
        return props.drawComment(row);
      case "fold":
        return (
          <div className={styles.fold}>
            <UnfoldVertical />
            {count(row.length, "unchanged line")}
          </div>
        );
      case "other":
        return (
          <div className={styles.other}>
            {read?.error && <Refusal error={read.error} onRetry={props.onRetry} />}
            {file?.submodule && <p>A submodule. Only which commit it is at counts here, and not its files.</p>}
            {read?.loaded && <Sides diff={read.loaded.diff} />}
          </div>
        );
      case "line": {
        const { left, right, hunk } = row;
        return (
          <div className={styles.halves} data-split={split}>
            {split && <div data-side="left">{half(row, left, row.order)}</div>}
            {drawAuthor?.(at)}
            <div data-side="right">{half(row, right)}</div>
            {hunk && row.startsHunk && onDiscard && (
              <IconButton icon={Undo2} label="Discard this change" tabIndex={-1} onClick={() => onDiscard(hunk)} />
            )}
          </div>
        );
      }
    }
  }

  return (
    <div className={styles.file} role="rowgroup" data-path={file?.path} style={{ top: start, height: tops.at(-1) }}>
      {drawn.map((at) => {
        const row = rows[at];
        return (
          row && (
            <div
              key={row.key}
              ref={row.type === "comment" || row.type === "other" ? observe : undefined}
              id={`${id}-${index}-${at}`}
              role="row"
              aria-rowindex={rowsBefore + at + 1}
              aria-selected={selected !== undefined && at >= selected[0] && at <= selected[1]}
              data-type={row.type}
              data-section={index}
              data-row={at}
              style={at > 0 ? { top: tops[at] } : undefined}
            >
              <div role="gridcell">{content(row, at)}</div>
            </div>
          )
        );
      })}
    </div>
  );
}
