// Going back to just before a prompt, to send it again.

import type { ThreadSummary, Turn } from "../api/generated";
import { showRewind } from "./RewindDialog";

/** Once the dialog is confirmed, the prompt is in the composer with its images. */
export function editPrompt(thread: ThreadSummary, turn: Pick<Turn, "id">) {
  showRewind(thread, turn.id, "edit");
}

/** Once the dialog is confirmed, the prompt is sent as it was. The draft stays. */
export function retryTurn(thread: ThreadSummary, turn: Pick<Turn, "id">) {
  showRewind(thread, turn.id, "retry");
}
