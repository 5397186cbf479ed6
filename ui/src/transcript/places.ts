// Where the user is reading in each thread.

import type { ThreadId, TurnId } from "../api/generated";
import { remembered } from "../parts/lib/remembered";
import { reveal } from "../parts/threads/revealCall";

export interface Place {
  turnId: TurnId;
  /** Absent in what 0.1.0 stored. */
  number?: number;
  /** In pixels, from the top of the turn. */
  offset: number;
}

/** Nothing for a thread that was left at its end. */
const usePlaces = remembered<Record<ThreadId, Place | undefined>>("places", {});

/** Opens the thread at this turn. */
export function revealTurn(threadId: ThreadId, turnId: TurnId) {
  reveal({ threadId, turnId });
}

export function placeIn(threadId: ThreadId): Place | undefined {
  return usePlaces.getState()[threadId];
}

export function keepPlace(threadId: ThreadId, place: Place | undefined) {
  if (place || placeIn(threadId)) usePlaces.setState({ [threadId]: place });
}
