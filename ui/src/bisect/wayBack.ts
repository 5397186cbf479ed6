// Which of the ways back leads to just before a change.

import type { BisectState, HistoryTurn, StateId, TurnId } from "../api/generated";
import { ownTurnOf } from "./states";

export type WayBack =
  | { type: "beforePrompt" | "toReply"; turnId: TurnId }
  /** The files alone, to just after that step. */
  | { type: "toStep"; stateId: StateId; label: string }
  /** The files alone, to the latest reply. */
  | { type: "discard" };

/** Nothing if none does. `turns` are the thread's as they are now, which may not be as the bisect found them. */
export function wayBackBefore(change: BisectState, states: BisectState[], turns: HistoryTurn[]): WayBack | undefined {
  const earlier = states.slice(0, states.indexOf(change));
  const present = turns.filter(({ cut }) => !cut);
  const turn = present.find(({ id }) => id === change.turnId);
  if (turn && ownTurnOf(change)) {
    const step = earlier.findLast((state) => state.stateId && state.turnId === turn.id);
    return toStep(step) ?? { type: "beforePrompt", turnId: turn.id };
  }
  if (change.kind === "between" && turn?.parentId) return { type: "toReply", turnId: turn.parentId };
  if (change.kind === "since" && present.at(-1)?.after === change.span?.from) return { type: "discard" };
  return toStep(earlier.at(-1));
}

function toStep(state: BisectState | undefined): WayBack | undefined {
  return state?.stateId ? { type: "toStep", stateId: state.stateId, label: state.label } : undefined;
}
