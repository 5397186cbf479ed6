import type { ThreadId } from "../../api/generated";
import { focusComposer } from "../lib/focus";
import { isDialogOpen } from "../overlays/dialogs";
import { useSelection } from "../threads/store";
import { appendParagraph, isInDraft } from "./store";

/** Puts a prompt under the draft, for the user to read and send. */
export function handToComposer(threadId: ThreadId, prompt: string) {
  if (!isInDraft(threadId, prompt)) appendParagraph(threadId, prompt);
  if (useSelection.getState().threadId === threadId && !isDialogOpen()) focusComposer();
}
