// The prompts that came back to a draft. One that had arrived all the same must not run again from there.

import { call } from "../../api/calls";
import { isLinkError, toApiError } from "../../api/errors";
import type { ThreadId } from "../../api/generated";
import type { Attachment } from "../images/attachment";
import { remembered } from "../lib/remembered";
import { returnToDraft, takeFromDraft } from "./store";

export interface Outgoing {
  promptId: string;
  threadId: ThreadId;
  text: string;
  images?: Attachment[];
  /** Higher for a later prompt. */
  order: number;
}

/** `unsent` was never in doubt. `takenOut` and `arrived` both arrived, and the draft no longer had the latter's text. */
export type Fate = "unsent" | "unasked" | "takenOut" | "arrived" | "notArrived" | "unknown";
export type Returned = Outgoing & { fate: Fate };

/** Oldest first. */
export const useReturned = remembered<{ prompts: Returned[] }>("returned-prompts", { prompts: [] });

export function returnedTo(threadId: ThreadId): Returned[] {
  return useReturned.getState().prompts.filter((prompt) => prompt.threadId === threadId);
}

export function putBack(prompt: Outgoing, fate: "unsent" | "unasked") {
  const { threadId, text, images, promptId, order } = prompt;
  forgetReturned((other) => other.promptId === promptId);
  const behind = returnedTo(threadId).flatMap((other) => (other.order < order && !hasArrived(other) ? other.text : []));
  useReturned.setState(({ prompts }) => ({
    prompts: [...prompts, { ...prompt, fate }].sort((a, b) => a.order - b.order),
  }));
  returnToDraft(threadId, text, images, { promptId, behind });
}

export function isUnasked({ fate }: Returned): boolean {
  return fate === "unasked";
}

export function hasArrived({ fate }: Returned): boolean {
  return fate === "takenOut" || fate === "arrived";
}

/** Asks the host after each of the thread's that may have arrived. Throws if the link fails first. */
export async function askAfterReturned(threadId: ThreadId) {
  await Promise.all(returnedTo(threadId).filter(isUnasked).map(askAfter));
}

async function askAfter(prompt: Returned) {
  const { threadId, promptId, text, images } = prompt;
  let fate: Fate = "unknown";
  try {
    fate = (await call("prompt/find", { threadId, promptId })).turnId ? "arrived" : "notArrived";
  } catch (thrown) {
    const error = toApiError(thrown);
    if (isLinkError(error) || error.data.code === "stopped") throw error;
  }
  if (!returnedTo(threadId).includes(prompt)) return;
  if (fate === "arrived" && takeFromDraft(threadId, text, images)) fate = "takenOut";
  useReturned.setState(({ prompts }) => ({
    prompts: prompts.map((each) => (each === prompt ? { ...prompt, fate } : each)),
  }));
}

export function forgetReturned(which: (prompt: Returned) => boolean) {
  const { prompts } = useReturned.getState();
  if (!prompts.some(which)) return;
  useReturned.setState({ prompts: prompts.filter((prompt) => !which(prompt)) });
}
