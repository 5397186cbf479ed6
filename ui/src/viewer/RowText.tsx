import type { ReactNode } from "react";
import type { Token } from "../parts/diff/colours";
import { SYNTAX } from "../parts/markdown/syntax";
import { firstWhere, type Row } from "./text";
import type { Span } from "./useFind";

interface Props {
  row: Row;
  /** Of its whole line. */
  pieces: Token[];
  matches: Span[];
  current?: Span;
}

/** A row's words, in their colours and with the matches of a search marked. */
export function RowText({ row, pieces, matches, current }: Props) {
  const drawn: ReactNode[] = [];
  let pieceStart = row.start - row.column;
  for (const { text, className } of pieces) {
    const end = Math.min(pieceStart + text.length, row.end);
    for (let at = Math.max(pieceStart, row.start); at < end; ) {
      const match = matches[firstWhere(matches, (each) => each.end > at)];
      const isMatch = match !== undefined && match.start <= at;
      const to = Math.min(end, (isMatch ? match.end : match?.start) ?? end);
      const words = text.slice(at - pieceStart, to - pieceStart);
      drawn.push(
        isMatch ? (
          <mark key={drawn.length} data-current={match === current}>
            {words}
          </mark>
        ) : (
          <span key={drawn.length} className={className}>
            {words}
          </span>
        ),
      );
      at = to;
    }
    pieceStart += text.length;
  }
  return <code className={SYNTAX}>{drawn}</code>;
}
