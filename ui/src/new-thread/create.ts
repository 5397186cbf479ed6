import { call, type Params } from "../api/calls";
import { toApiError } from "../api/errors";
import { sendDraft } from "../parts/drafts/outbox";
import { draftOf, imagesOf, removeImages, setDraft } from "../parts/drafts/store";
import { titleFor } from "../parts/drafts/title";
import { sentence } from "../parts/lib/sentence";
import { showToast } from "../parts/overlays/toast";
import { selectNewThread } from "../parts/threads/store";
import { useChoices } from "./choices";

/** New thread's draft is kept with those of the threads, under an id that none of them has. */
export const DRAFT_ID = "new-thread";

export function hasPrompt(): boolean {
  return draftOf(DRAFT_ID).trim() !== "" || imagesOf(DRAFT_ID).length > 0;
}

/** Makes the thread, and sends it the draft if there is one. The draft stays until the thread exists. */
export async function createThread(params: Params<"thread/create">) {
  const [text, images, sends] = [draftOf(DRAFT_ID), imagesOf(DRAFT_ID), hasPrompt()];
  const { id } = await call("thread/create", { ...params, title: titleFor(text, params.agent) });
  useChoices.setState({ bases: undefined, branch: undefined });
  if (sends) sendDraft(id, text, images).catch(tellUnsent);
  removeImages(DRAFT_ID, images);
  await selectNewThread(id);
  // What was typed on meanwhile is the start of the next prompt.
  const typed = draftOf(DRAFT_ID);
  if (!typed.startsWith(text)) return;
  setDraft(DRAFT_ID, "");
  setDraft(id, [draftOf(id), typed.slice(text.length).trimStart()].filter(Boolean).join("\n"));
}

function tellUnsent(thrown: unknown) {
  showToast({
    text: `${sentence(toApiError(thrown).message)} Your prompt is in the new thread’s composer.`,
    plain: true,
  });
}
