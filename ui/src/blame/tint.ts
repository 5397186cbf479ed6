import type { LineAuthor } from "../api/generated";

/** In degrees. Hues this far apart never repeat, and those that follow each other differ most. */
const GOLDEN_ANGLE = 137.5;
/** A blue, since a diff has meanings for green and red. */
const FIRST_HUE = 215;

const hues = new Map<string, number>();

/** An author keeps its hue in every file until the window closes. Nothing for lines that nobody is known to have written. */
export function hueOf({ kind, stateId, turn, thread }: LineAuthor): number | undefined {
  if (kind === "before" || kind === "unknown") return undefined;
  const key = kind === "user" ? kind : (stateId ?? turn?.id ?? thread?.id ?? kind);
  if (!hues.has(key)) hues.set(key, (FIRST_HUE + hues.size * GOLDEN_ANGLE) % 360);
  return hues.get(key);
}
