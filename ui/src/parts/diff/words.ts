// Which words of a changed line are the change.

import { diffArrays } from "diff";
import { type DiffLine, isChange } from "./lines";

/** In characters of a line. The end is past the last. */
export type Range = [start: number, end: number];

/** Scripts without spaces are compared by the character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}_]+|./gsu;
/** A longer hunk is compared line by line, so that drawing one row never costs the whole of it. */
const MAX_LINES_AT_ONCE = 24;
const MAX_CHARACTERS = 10_000;
const MAX_EDITS = 300;
/** A line that is nearly all new reads better without marks. */
const MAX_MARKED_SHARE = 0.7;

/** Returns what gives the marks of the line at an index. Nothing is compared until it is asked for. */
export function markWords(lines: DiffLine[]): (index: number) => Range[] {
  const hunks: { start: number; firstAdded: number; end: number }[] = [];
  const hunkOf = lines.map((line, index) => {
    if (!isChange(line)) return undefined;
    const last = hunks.at(-1);
    const goesOn = last?.end === index && (line.kind === "added" || last.firstAdded === index);
    const hunk = goesOn ? last : { start: index, firstAdded: index, end: index };
    if (!goesOn) hunks.push(hunk);
    hunk.end++;
    if (line.kind === "removed") hunk.firstAdded++;
    return hunk;
  });
  const marks = new Map<number, Range[]>();

  function compare(removed: Range, added: Range) {
    const [old = "", fresh = ""] = [removed, added].map((range) =>
      lines
        .slice(...range)
        .map(({ text }) => text)
        .join("\n"),
    );
    if (old.length + fresh.length > MAX_CHARACTERS) return;
    const parts = diffArrays(old.match(WORD) ?? [], fresh.match(WORD) ?? [], { maxEditLength: MAX_EDITS }) ?? [];
    record(
      removed[0],
      parts.filter((part) => !part.added),
    );
    record(
      added[0],
      parts.filter((part) => !part.removed),
    );
  }

  function record(first: number, parts: { value: string[]; added: boolean; removed: boolean }[]) {
    let [index, column] = [first, 0];
    marks.set(index, []);
    for (const part of parts) {
      for (const word of part.value) {
        if (word === "\n") {
          marks.set(++index, []);
          column = 0;
          continue;
        }
        const ranges = marks.get(index) ?? [];
        const last = ranges.at(-1);
        if (part.added || part.removed) {
          // One space between two changed words is no reason for two marks.
          if (last && lines[index]?.text.slice(last[1], column).match(/^ ?$/)) last[1] = column + word.length;
          else ranges.push([column, column + word.length]);
        }
        column += word.length;
      }
    }
  }

  return (index) => {
    const hunk = hunkOf[index];
    if (!hunk || hunk.firstAdded === hunk.start || hunk.firstAdded === hunk.end) return [];
    if (!marks.has(index)) {
      const { start, firstAdded, end } = hunk;
      const offset = index - (index < firstAdded ? start : firstAdded);
      const [removed, added] = [start + offset, firstAdded + offset];
      if (end - start <= MAX_LINES_AT_ONCE) compare([start, firstAdded], [firstAdded, end]);
      else if (removed < firstAdded && added < end) compare([removed, removed + 1], [added, added + 1]);
    }
    const ranges = marks.get(index) ?? [];
    const text = lines[index]?.text ?? "";
    const marked = ranges.reduce((sum, range) => sum + text.slice(...range).trim().length, 0);
    return marked > text.trim().length * MAX_MARKED_SHARE ? [] : ranges;
  };
}
