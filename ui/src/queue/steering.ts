import { create } from "zustand";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { Thread, TurnId } from "../api/generated";

/** For each prompt that was steered, the turn that it was handed to. */
const useSteered = create<Record<string, TurnId | undefined>>(() => ({}));

/** Hands a queued prompt to the running turn. One that has left the queue needs nothing more. */
export async function steer(thread: Thread, turnId: TurnId) {
  useSteered.setState({ [keyOf(thread, turnId)]: thread.turns.at(-1)?.id });
  try {
    await call("queue/steer", { threadId: thread.id, turnId });
  } catch (thrown) {
    useSteered.setState({ [keyOf(thread, turnId)]: undefined });
    if (toApiError(thrown).data.code !== "notFound") throw thrown;
  }
}

/** Whether the agent has been handed the prompt, and may yet take it into the running turn. */
export function useIsSteering(thread: Thread, turnId: TurnId): boolean {
  const into = useSteered((steered) => steered[keyOf(thread, turnId)]);
  return thread.working && into !== undefined && into === thread.turns.at(-1)?.id;
}

function keyOf(thread: Thread, turnId: TurnId): string {
  return `${thread.id} ${turnId}`;
}
