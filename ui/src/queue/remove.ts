import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import { mayHaveHappened } from "../api/failures";
import type { QueuedPrompt, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { type Cleared, setAside, takeCleared } from "../parts/drafts/cleared";
import { returnToDraft } from "../parts/drafts/store";
import { attachStored, sourceOf } from "../parts/images/attachment";
import { focusComposer } from "../parts/lib/focus";
import { hideToast, showToast } from "../parts/overlays/toast";

/** What the user wrote is set aside like a cleared draft, so that Up recalls it also once the toast has gone. */
export async function removeQueued(threadId: ThreadId, { turnId, text, images, startedBy }: QueuedPrompt) {
  const remove = () => call("queue/remove", { threadId, turnId });
  focusComposer();
  if (startedBy !== "user") return void (await remove());
  const removed = setAside(threadId, { text, images: attachStored(computerOf(threadId), images) });
  try {
    // Its images go from the host with it.
    await Promise.allSettled(removed.images.map(sourceOf));
    await remove();
  } catch (thrown) {
    if (!mayHaveHappened(toApiError(thrown))) takeCleared(threadId, removed);
    throw thrown;
  }
  offerBack(threadId, removed, "Removed from the queue.");
}

/** Says what became of something that was set aside, with a way to have it back. */
export function offerBack(threadId: ThreadId, aside: Cleared, text: string) {
  function putBack() {
    hideToast();
    if (takeCleared(threadId, aside)) returnToDraft(threadId, aside.text, aside.images);
    focusComposer();
  }
  showToast({ text, action: { label: "Put it in the composer", run: putBack } });
}
