// Reading a bisect's states.

import type { Bisect, BisectState, Span, TurnId } from "../api/generated";

export function isUnderWay(bisect: Bisect | null | undefined): boolean {
  return bisect?.phase === "copying" || bisect?.phase === "running";
}

/** The turn whose change it is. The other kinds name at most the turn that came after them. */
export function ownTurnOf(state: BisectState | undefined): TurnId | null {
  return state && ["step", "turn", "during"].includes(state.kind) ? state.turnId : null;
}

/** The change that broke the command, or all that may have. None for an outcome that blames no change. */
export function suspectsOf({ result, states }: Bisect): BisectState[] {
  if (result?.outcome !== "found" && result?.outcome !== "among") return [];
  return result.suspects.flatMap((place) => states[place] ?? []).filter(({ kind }) => kind !== "start");
}

export function culpritOf(bisect: Bisect): BisectState | undefined {
  return bisect.result?.outcome === "found" ? suspectsOf(bisect)[0] : undefined;
}

/** All that these consecutive states changed. */
export function spanOver(states: BisectState[]): Span | undefined {
  const spans = states.flatMap(({ span }) => span ?? []);
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && { ...first, to: last.to };
}
