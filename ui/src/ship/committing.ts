// A commit outlasts its form, and even the window.

import { create } from "zustand";
import type { ThreadId } from "../api/generated";
import { forgetKept, keep, keptAt } from "../parts/drafts/kept";

/** The threads whose commit this window waits for. */
export const useCommitting = create<Record<ThreadId, boolean | undefined>>(() => ({}));

/** The thread whose form is in view, under the list of what is uncommitted. */
export const useFormInView = create<{ threadId?: ThreadId }>(() => ({}));

interface Sent {
  /** Where the form keeps the message. */
  key: string;
  message: string;
}

const sentKey = (threadId: ThreadId) => `${threadId} sent message`;

export function noteSentMessage(threadId: ThreadId, sent: Sent | undefined) {
  keep(sentKey(threadId), sent);
}

/** Takes it out of the form, unless the user has begun another. */
export function forgetCommittedMessage(threadId: ThreadId) {
  const sent = keptAt<Sent>(sentKey(threadId));
  if (sent && keptAt(sent.key) === sent.message) forgetKept(sent.key);
  forgetKept(sentKey(threadId));
}
