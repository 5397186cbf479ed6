import type { Turn } from "../../api/generated";
import type { Match } from "../found";
import { partsOf } from "./parts";

/** Nobody steps through more, and a single letter could give millions. */
export const MOST_MATCHES = 5000;

/** Finds the words as typed, in any case. */
export function patternOf(query: string): RegExp | undefined {
  if (!query.trim()) return undefined;
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s/g, "\\s"), "giu");
}

/** Newest first, so that a match keeps its number while older turns are still being read. */
export function search(turns: Turn[], pattern: RegExp): Match[] {
  const matches: Match[] = [];
  for (const turn of turns.toReversed()) {
    for (const [part, text] of partsOf(turn).toReversed()) {
      const offsets = Array.from(text.matchAll(pattern), ({ index }) => index);
      for (let ordinal = offsets.length - 1; ordinal >= 0; ordinal--) {
        matches.push({ turnId: turn.id, part, offset: offsets[ordinal] ?? 0, ordinal });
        if (matches.length === MOST_MATCHES) return matches;
      }
    }
  }
  return matches;
}
