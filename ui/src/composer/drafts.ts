import type { ThreadId } from "../api/generated";
import { remembered } from "../lib/remembered";

const useDrafts = remembered<Record<ThreadId, string | undefined>>("drafts", {});

export function useDraft(threadId: ThreadId): string {
  return useDrafts((drafts) => drafts[threadId] ?? "");
}

export function setDraft(threadId: ThreadId, text: string) {
  useDrafts.setState({ [threadId]: text || undefined });
}

/** Puts a prompt that was not sent back, in front of whatever has been typed since. */
export function returnToDraft(threadId: ThreadId, text: string) {
  const typed = useDrafts.getState()[threadId];
  setDraft(threadId, typed ? `${text}\n${typed}` : text);
}
