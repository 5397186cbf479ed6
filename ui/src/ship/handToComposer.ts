import type { ThreadId } from "../api/generated";
import { appendParagraph, isInDraft } from "../parts/drafts/store";
import { focusComposer } from "../parts/lib/focus";
import { isDialogOpen } from "../parts/overlays/dialogs";
import { useSelection } from "../parts/threads/store";

/** Puts a prompt under the draft, for the user to read and send. */
export function handToComposer(threadId: ThreadId, prompt: string) {
  if (!isInDraft(threadId, prompt)) appendParagraph(threadId, prompt);
  if (useSelection.getState().threadId === threadId && !isDialogOpen()) focusComposer();
}
