// Puts what a bisect knows on the rows of the Time Machine.

import type { Bisect, BisectState } from "../api/generated";
import type { Mark } from "../bisect/Mark";
import { culpritOf, ownTurnOf, suspectsOf } from "../bisect/states";
import { ownerOf, type Row } from "./rows";

/** The key of the row that stands for a state. That of a step, or of edits during a turn, is there once the turn is open. */
export function keyOfState({ states }: Bisect, state: BisectState): string {
  if (state.kind === "step") return `${state.turnId} step ${state.stateId}`;
  if (state.kind === "turn") return `${state.turnId}`;
  return state.kind === "start" && state.turnNumber === 1 ? "start" : `bisected ${states.indexOf(state)}`;
}

/** By the keys of their rows. A turn's is that of the files that it left, and tells of all that goes on inside it. */
export function marksOf(bisect: Bisect): Map<string, Mark> {
  const suspects = new Set(suspectsOf(bisect));
  const blamed = culpritOf(bisect) ? "broke it" : "may have broken it";
  const marks = new Map<string, Mark>();
  bisect.states.forEach((state, place) => {
    const { verdict, tried } = state;
    const mark: Mark = {
      verdict,
      tried,
      trying: place === bisect.trying,
      blame: suspects.has(state) ? blamed : undefined,
    };
    const turnId = ownTurnOf(state);
    const soFar = turnId ? marks.get(turnId) : undefined;
    marks.set(keyOfState(bisect, state), mark);
    if (turnId) marks.set(turnId, { ...mark, trying: soFar?.trying || mark.trying, blame: soFar?.blame ?? mark.blame });
  });
  return marks;
}

/** Adds a row for each state that is neither a turn's nor a step's. */
export function withOtherStates(rows: Row[], bisect: Bisect): Row[] {
  const all = [...rows];
  bisect.states.forEach((state, place) => {
    const key = keyOfState(bisect, state);
    if (state.kind === "step" || state.kind === "turn" || key === "start") return;
    const index = indexFor(all, bisect, state, bisect.states[place - 1]);
    const above = all[index - 1];
    if (!above) return;
    const next = state.kind === "start" || state.kind === "between" ? all[index] : undefined;
    const turn = state.kind !== "during" ? undefined : above.type === "turn" ? above.turn : ownerOf(above);
    // It lies in its own turn's lane, unless it comes before the place where that lane leaves another.
    const lane = next ? next.lane - Number(next.opens ?? false) : above.lane;
    all.splice(index, 0, { type: "bisected", key, state, owner: turn, lane, closes: !next && above.closes });
  });
  return all;
}

/** Where its row goes. Not above 0 if it has no place, as in a turn that is closed. */
function indexFor(rows: Row[], bisect: Bisect, state: BisectState, previous: BisectState | undefined): number {
  const indexOf = (key: string | null) => rows.findIndex((row) => row.key === key);
  if (state.kind === "during") {
    const turn = indexOf(state.turnId);
    const inside = rows[turn + 1];
    if (turn < 0 || !inside || !ownerOf(inside)) return -1;
    return Math.max(turn, previous ? indexOf(keyOfState(bisect, previous)) : -1) + 1;
  }
  if (state.kind !== "since") return indexOf(state.turnId);
  // After the turn of the state before, and after the turns that followed it and changed nothing.
  const turnId = previous?.turnId;
  const start = turnId ? indexOf(turnId) : 0;
  const lane = rows[start]?.lane;
  const isPassed = (row: Row) =>
    row.lane === lane && (ownerOf(row) || (row.type === "turn" && row.turn.changes?.files === 0));
  return start < 0 ? -1 : rows.findIndex((row, index) => index > start && !isPassed(row));
}
