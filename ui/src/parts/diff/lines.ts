// A file's diff as one list of lines, and the rows that are left of it once unchanged runs are folded.

import type { FileDiff, Side } from "../../api/generated";

export interface DiffLine {
  /** A `gap` begins a hunk. A `note` is any line that is not part of the diff, such as one that says it was cut short. */
  kind: "added" | "removed" | "kept" | "gap" | "note";
  text: string;
  /** In the new file, or for a removed line in the old. Absent where it cannot be known. */
  number?: number;
  /** Given only where it is part of the change. */
  ending?: Ending;
}

export type Ending = "LF" | "CRLF" | "no newline";

/** The lines from `start`: one that is shown, or `folded` that are not. */
export interface Row {
  start: number;
  folded?: number;
}

const CONTEXT = 3;
/** A fold takes a row itself, so a shorter run is not worth a click. */
const SHORTEST_FOLD = 4;

export function isChange(line: DiffLine | undefined): boolean {
  return line?.kind === "added" || line?.kind === "removed";
}

/** Every line of both sides, in reading order. None unless each side is text or absent. */
export function toLines(diff: FileDiff): DiffLine[] {
  const [old, fresh] = [split(diff.old), split(diff.new)];
  const lines: DiffLine[] = [];
  if (!old || !fresh) return lines;

  function add(kind: DiffLine["kind"], side: string[], start: number, end: number, tellEndings = false) {
    side.slice(start, end).forEach((line, offset) => {
      const ending = endingOf(line);
      const told = tellEndings || (kind !== "kept" && ending === "no newline");
      lines.push({ kind, text: line.replace(/\r?\n$/, ""), number: start + offset + 1, ...(told && { ending }) });
    });
  }

  let reached = 0;
  for (const { oldStart, oldEnd, newStart, newEnd } of diff.hunks) {
    const endings = new Set(old.slice(oldStart, oldEnd).concat(fresh.slice(newStart, newEnd)).map(endingOf));
    const mixed = endings.has("LF") && endings.has("CRLF");
    add("kept", fresh, reached, newStart);
    add("removed", old, oldStart, oldEnd, mixed);
    add("added", fresh, newStart, newEnd, mixed);
    reached = newEnd;
  }
  add("kept", fresh, reached, fresh.length);
  return lines;
}

/** `opened` holds the `start` of each fold that the user has opened. */
export function toRows(lines: DiffLine[], opened: ReadonlySet<number>): Row[] {
  const rows: Row[] = [];
  for (let start = 0; start < lines.length; ) {
    let end = start + 1;
    while (!isChange(lines[start]) && end < lines.length && !isChange(lines[end])) end++;
    const from = start === 0 ? 0 : start + CONTEXT;
    const to = end === lines.length ? end : end - CONTEXT;
    const folds = to - from >= SHORTEST_FOLD && !opened.has(from);
    for (; start < end; start++) {
      if (!folds || start < from || start >= to) rows.push({ start });
      else if (start === from) rows.push({ start, folded: to - from });
    }
  }
  return rows;
}

function split(side: Side): string[] | undefined {
  if (side.type === "absent") return [];
  return side.type === "text" ? (side.text.match(/[^\n]*\n|[^\n]+/g) ?? []) : undefined;
}

function endingOf(line: string): Ending {
  if (line.endsWith("\r\n")) return "CRLF";
  return line.endsWith("\n") ? "LF" : "no newline";
}

/** The number that the line at `index` has in the new file. For a removed one, that of the nearest that is there. */
export function lineInFile(lines: DiffLine[], index: number): number | undefined {
  const isThere = ({ kind, number }: DiffLine) => kind !== "removed" && number !== undefined;
  return (lines.find((line, place) => place >= index && isThere(line)) ?? lines.findLast(isThere))?.number;
}
