import { create } from "zustand";
import type { ThreadId, TurnId } from "../../api/generated";

export interface WaitingRewind {
  typed: string;
  /** Absent: the list. */
  turnId?: TurnId;
  /** Whether prompts were held already, which cancelling must not release. */
  wasHeld?: boolean;
}

/** The `/rewind` that waits in each thread for its turn to end. */
export const useWaiting = create<Record<ThreadId, WaitingRewind | undefined>>(() => ({}));

/** What a prompt that is sent now does about the held ones. A waiting `/rewind` goes before them all. */
export function ifHeldIn(threadId: ThreadId): "wait" | "ahead" {
  return useWaiting.getState()[threadId] ? "wait" : "ahead";
}
