// The authors beside a diff. Only the lines of its new side have any.

import type { ReactNode } from "react";
import type { ThreadSummary } from "../api/generated";
import { AuthorCell } from "../blame/AuthorCell";
import type { Text } from "../blame/reader";
import { placeInRun } from "../blame/runs";
import { useAuthors } from "../blame/useAuthors";
import type { Position, Section } from "./rows";
import type { Listing } from "./useListing";

/** A file that only flies past asks for nothing. */
const SETTLE_MS = 120;

/** Draws the gutter of one row. `inView` is empty while the authors are hidden, and `top` is the first row that shows. */
export function useGutter(thread: ThreadSummary, { origin }: Listing, inView: Section[], top: Position) {
  const files = inView.flatMap((section) => {
    const text = !section.folded && newTextOf(section);
    return text ? { path: section.path, text, checkpoint: origin.span?.to } : [];
  });
  const authorsOf = useAuthors(thread, files, SETTLE_MS);

  return (section: Section, [index, row]: Position): ReactNode => {
    const [text, line] = [newTextOf(section), newLineAt(section, row)];
    if (!text || line === undefined) return <span />;
    const authors = authorsOf(text);
    // A run that begins above the view has its label in the first row that shows.
    const first = index === top[0] && row >= top[1] ? top[1] : 0;
    const above = [row - 1, row - 2].map((each) => (each >= first ? newLineAt(section, each) : undefined));
    return <AuthorCell {...{ thread, authors, line }} path={section.path} place={placeInRun(authors, line, above)} />;
  };
}

function newTextOf({ read }: Section): Text | undefined {
  const side = read?.loaded?.diff.new;
  return side?.type === "text" && side.text ? side : undefined;
}

/** The index, in the new file, of the line that a row shows. */
export function newLineAt({ rows, read }: Section, index: number): number | undefined {
  const row = rows[index];
  const line = row?.type === "line" ? read?.loaded?.lines[row.right ?? -1] : undefined;
  return line?.number && line.kind !== "removed" ? line.number - 1 : undefined;
}
