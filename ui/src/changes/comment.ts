import type { DiffLine } from "../parts/diff/lines";
import { spellOutPath } from "../parts/lib/invisible";

/** What a comment is about. It is stored, so it holds no more of the lines than is quoted. */
export interface Excerpt {
  path: string;
  place: string;
  quoted: string[];
  /** The first and the last of its lines that the file has, by which `place` follows them. */
  ends?: [Spot, Spot];
}

const QUOTED_LINES = 20;
const QUOTED_CHARACTERS = 300;

/** "src/a.ts, lines 3 to 5". Removed lines count only where there are no others, since their numbers are the old file's. */
function placeOf(path: string, lines: DiffLine[]): string {
  const present = lines.filter(({ kind }) => kind !== "removed");
  const named = present.length > 0 ? present : lines;
  return nameRange(path, named[0]?.number, named.at(-1)?.number, present.length === 0);
}

function nameRange(path: string, first?: number, last?: number, removed = false): string {
  const range = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  return `${spellOutPath(path)}, ${removed ? "removed " : ""}${range}`;
}

export function excerptOf(path: string, lines: DiffLine[]): Excerpt {
  const quoted = lines.slice(0, QUOTED_LINES).map(({ kind, text }) => {
    const sign = kind === "added" ? "+" : kind === "removed" ? "-" : " ";
    return `> ${sign}${text.length > QUOTED_CHARACTERS ? `${[...text].slice(0, QUOTED_CHARACTERS).join("")}…` : text}`;
  });
  if (lines.length > QUOTED_LINES) quoted.push("> …");
  return { path, place: placeOf(path, lines), quoted };
}

/** The comment as the agent is to read it: where, the lines themselves, and the words. */
export function writeComment({ place, quoted }: Excerpt, words: string): string {
  return [`${place}:`, ...quoted, words.trim()].join("\n");
}

/** The last line of a comment, with enough to find it again once the file has changed. */
export interface Spot {
  removed: boolean;
  number: number;
  text: string;
  /** The line above it, in the same file. */
  above: string;
}

const clip = (line: DiffLine | undefined) => line?.text.slice(0, QUOTED_CHARACTERS) ?? "";

export function spotAt(lines: DiffLine[], index: number): Spot {
  const removed = lines[index]?.kind === "removed";
  let above = index - 1;
  while (lines[above]?.kind === (removed ? "added" : "removed")) above--;
  return { removed, number: lines[index]?.number ?? 0, text: clip(lines[index]), above: clip(lines[above]) };
}

/** The index of the spot's line, if it is still there. A common line, such as `}`, is not taken for another. */
export function findSpot(lines: DiffLine[], spot: Spot): number | undefined {
  const alike = lines.flatMap((line, index) =>
    (line.kind === "removed") === spot.removed && clip(line) === spot.text ? [index] : [],
  );
  const distance = (index: number) => Math.abs((lines[index]?.number ?? 0) - spot.number);
  alike.sort((one, other) => distance(one) - distance(other));
  return (
    alike.find((index) => spotAt(lines, index).above === spot.above) ??
    alike.find((index) => distance(index) === 0 || (alike.length === 1 && /\p{L}/u.test(spot.text)))
  );
}

export function endsOf(lines: DiffLine[], chosen: number[]): Excerpt["ends"] {
  const present = chosen.filter((index) => lines[index]?.kind !== "removed");
  const [first, last] = [present[0], present.at(-1)];
  return first === undefined || last === undefined ? undefined : [spotAt(lines, first), spotAt(lines, last)];
}

/** With the numbers that its lines have now. The same object if they are the same, or its last line has gone. */
export function renumbered<T extends Excerpt>(excerpt: T, lines: DiffLine[]): T {
  if (!excerpt.ends) return excerpt;
  const [first, last] = excerpt.ends;
  const numberOf = (spot: Spot) => lines[findSpot(lines, spot) ?? -1]?.number;
  const end = numberOf(last);
  if (end === undefined) return excerpt;
  const found = numberOf(first);
  const start = found !== undefined && found <= end ? found : Math.max(1, first.number + end - last.number);
  if (start === first.number && end === last.number) return excerpt;
  const ends = [
    { ...first, number: start },
    { ...last, number: end },
  ];
  return { ...excerpt, ends, place: nameRange(excerpt.path, start, end) };
}
