// Where the user is reading in each thread.

import { create } from "zustand";
import type { ThreadId, TurnId } from "../api/generated";
import { remembered } from "../parts/lib/remembered";
import { selectThread } from "../parts/threads/store";

export interface Place {
  turnId: TurnId;
  /** Absent in what 0.1.0 stored. */
  number?: number;
  /** In pixels, from the top of the turn. */
  offset: number;
}

/** Nothing for a thread that was left at its end. */
const usePlaces = remembered<Record<ThreadId, Place | undefined>>("places", {});

/** A turn that has been asked for, until its thread's transcript takes the request. */
export const useReveal = create<{ threadId?: ThreadId; turnId?: TurnId }>(() => ({}));

/** Opens the thread at this turn. */
export function revealTurn(threadId: ThreadId, turnId: TurnId) {
  selectThread(threadId);
  useReveal.setState({ threadId, turnId });
}

export function placeIn(threadId: ThreadId): Place | undefined {
  return usePlaces.getState()[threadId];
}

export function keepPlace(threadId: ThreadId, place: Place | undefined) {
  if (place || placeIn(threadId)) usePlaces.setState({ [threadId]: place });
}
