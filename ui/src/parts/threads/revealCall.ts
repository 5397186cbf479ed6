import { create } from "zustand";
import type { ThreadId, TurnId } from "../../api/generated";
import { selectThread } from "./store";

/** A place in a conversation. It is a new one for each request, also for the same place. */
export interface Reveal {
  threadId: ThreadId;
  turnId: TurnId;
  /** Given if the place is a step. Null for one whose call is not known, or that is the whole turn, as with Shell. */
  callIndex?: number | null;
}

/** What has been asked for, until its thread's transcript takes the request. */
export const useReveal = create<{ asked?: Reveal }>(() => ({}));

export function reveal(asked: Reveal) {
  selectThread(asked.threadId);
  useReveal.setState({ asked });
}

/** Opens the thread at this turn, with the call unfolded and marked. A turn that was cut opens in a dialog. */
export function revealCall(threadId: ThreadId, turnId: TurnId, callIndex: number | null) {
  reveal({ threadId, turnId, callIndex });
}
