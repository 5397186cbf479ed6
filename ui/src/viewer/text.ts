// A file's text as lines, and as the rows that are drawn.

import type { DiffLine } from "../parts/diff/lines";

/** WebKit cannot scroll over many more. */
export const MOST_LINES = 1_000_000;
/** In characters. A longer line, as in a minified file, takes several rows, of which only those in view are drawn. */
const ROW_LENGTH = 1000;
/** How many lines in a row tell a place apart. */
const CONTEXT = 3;

export interface Row {
  /** The index of its line. */
  line: number;
  /** In characters, from the start of the line. */
  column: number;
  /** In characters, from the start of the text. */
  start: number;
  end: number;
}

export interface Layout {
  text: string;
  lines: DiffLine[];
  rows: Row[];
  /** Whether there are more than `MOST_LINES`. */
  isCut: boolean;
}

export function layOut(whole: string): Layout {
  const lines: DiffLine[] = [];
  const rows: Row[] = [];
  let start = 0;
  while (start < whole.length && lines.length < MOST_LINES) {
    const next = whole.indexOf("\n", start) + 1 || whole.length + 1;
    const end = next - (whole[next - 2] === "\r" ? 2 : 1);
    let from = start;
    do {
      const to = rowEnd(whole, from, end);
      rows.push({ line: lines.length, column: from - start, start: from, end: to });
      from = to;
    } while (from < end);
    lines.push({ kind: "kept", text: whole.slice(start, end), number: lines.length + 1 });
    start = next;
  }
  return { text: whole.slice(0, start), lines, rows, isCut: start < whole.length };
}

/** After a space if one is near, and never within a character. */
function rowEnd(text: string, start: number, lineEnd: number): number {
  const most = start + ROW_LENGTH;
  if (most >= lineEnd) return lineEnd;
  const space = text.slice(most - 40, most).lastIndexOf(" ");
  if (space >= 0) return most - 39 + space;
  return (text.codePointAt(most - 1) ?? 0) > 0xffff ? most - 1 : most;
}

/** The index of the first item that `isPast` holds for. It must hold for all after that one too. */
export function firstWhere<T>(items: T[], isPast: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Where the line at `index` is after a change. If it is gone, the nearest place. */
export function followLine(old: DiffLine[], now: DiffLine[], index: number): number {
  if (old === now) return index;
  const shared = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shared && old[head]?.text === now[head]?.text) head++;
  while (tail < shared - head && old.at(-1 - tail)?.text === now.at(-1 - tail)?.text) tail++;
  if (index < head) return index;
  if (index >= old.length - tail && index < old.length) return index + now.length - old.length;

  const wanted = old.slice(index, index + CONTEXT);
  for (const run of [wanted, wanted.slice(0, 1)].filter((lines) => lines.some(({ text }) => text.trim()))) {
    const isAt = (place: number) => place >= head && run.every(({ text }, next) => now[place + next]?.text === text);
    for (let distance = 0; distance < Math.max(now.length, index); distance++) {
      if (isAt(index + distance)) return index + distance;
      if (isAt(index - distance)) return index - distance;
    }
  }
  return Math.max(0, Math.min(index, Math.max(head, now.length - tail - 1), now.length - 1));
}
