// A run is the lines in a row that have one author.

import type { LineAuthor } from "../api/generated";
import type { Authors } from "./reader";

/** The user's edits of different times are one author here, since their labels would be the same. */
export function haveOneAuthor({ lines }: Authors, one: number, other: number): boolean {
  const [first, second] = [lines?.[one], lines?.[other]];
  return first === second || (isUser(first) && isUser(second) && first?.uncertain === second?.uncertain);
}

function isUser(author: LineAuthor | undefined): boolean {
  return author?.kind === "user";
}

/** How many of the rows above a line belong to its run. `above` holds their lines, the nearest first. */
export function placeInRun(authors: Authors | undefined, line: number, above: (number | undefined)[]): number {
  const end = above.findIndex((other) => other === undefined || (authors && !haveOneAuthor(authors, line, other)));
  return end < 0 ? above.length : end;
}

/** The first line of the run before or after that of `line`. */
export function nextRun(authors: Authors, line: number, direction: 1 | -1): number | undefined {
  const isLine = (index: number) => index >= 0 && index < (authors.lines?.length ?? 0);
  let next = line;
  while (isLine(next) && haveOneAuthor(authors, line, next)) next += direction;
  if (!isLine(next)) return undefined;
  while (isLine(next - 1) && haveOneAuthor(authors, next, next - 1)) next--;
  return next;
}
