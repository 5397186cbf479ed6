import type { DiffLine } from "../parts/diff/lines";

/** What a comment is about. It is stored, so it holds no more of the lines than is quoted. */
export interface Excerpt {
  path: string;
  place: string;
  quoted: string[];
}

const QUOTED_LINES = 20;
const QUOTED_CHARACTERS = 300;

/** "src/a.ts, lines 3 to 5". Removed lines count only where there are no others, since their numbers are HEAD's. */
function placeOf(path: string, lines: DiffLine[]): string {
  const present = lines.filter(({ kind }) => kind !== "removed");
  const named = present.length > 0 ? present : lines;
  const [first, last] = [named[0]?.number, named.at(-1)?.number];
  const range = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  return `${path}, ${present.length > 0 ? "" : "removed "}${range}`;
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
