import type { LineAuthor } from "../api/generated";

/** Steps of this share of a range never repeat, and those that follow each other differ most. */
const GOLDEN_RATIO = 0.618;
/** In degrees: cyan to magenta, and orange to yellow. A diff has its own meanings for green and red. */
const COOL = { from: 175, width: 150 };
const WARM = { from: 28, width: 30 };

const hues = new Map<string, number>();

/** An author keeps its hue in every file until the window closes. Nothing for lines that nobody is known to have written. */
export function hueOf({ kind, stateId, turn, thread }: LineAuthor): number | undefined {
  if (kind === "before" || kind === "unknown") return undefined;
  const key = kind === "user" ? kind : (stateId ?? turn?.id ?? thread?.id ?? kind);
  if (!hues.has(key)) hues.set(key, nthHue(hues.size));
  return hues.get(key);
}

function nthHue(index: number): number {
  const along = ((0.22 + index * GOLDEN_RATIO) % 1) * (COOL.width + WARM.width);
  return along < COOL.width ? COOL.from + along : WARM.from + along - COOL.width;
}
