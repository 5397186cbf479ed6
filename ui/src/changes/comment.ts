import type { DiffLine } from "../parts/diff/lines";

/** The lines that a comment is about. */
export interface Excerpt {
  path: string;
  lines: DiffLine[];
}

const QUOTED_LINES = 20;
const QUOTED_CHARACTERS = 300;

/** "src/a.ts, lines 3 to 5". Removed lines count only where there are no others, since their numbers are HEAD's. */
export function placeOf({ path, lines }: Excerpt): string {
  const present = lines.filter(({ kind }) => kind !== "removed");
  const named = present.length > 0 ? present : lines;
  const [first, last] = [named[0]?.number, named.at(-1)?.number];
  const range = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  return `${path}, ${present.length > 0 ? "" : "removed "}${range}`;
}

/** The comment as the agent is to read it: where, the lines themselves, and the words. */
export function writeComment(excerpt: Excerpt, words: string): string {
  const quoted = excerpt.lines.slice(0, QUOTED_LINES).map(({ kind, text }) => {
    const sign = kind === "added" ? "+" : kind === "removed" ? "-" : " ";
    return `> ${sign}${text.length > QUOTED_CHARACTERS ? `${[...text].slice(0, QUOTED_CHARACTERS).join("")}…` : text}`;
  });
  if (excerpt.lines.length > QUOTED_LINES) quoted.push("> …");
  return [`${placeOf(excerpt)}:`, ...quoted, words.trim()].join("\n");
}
