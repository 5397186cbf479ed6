import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { showToast } from "../parts/overlays/toast";
import { offerBringBack } from "../rewind/BringBackDialog";

export async function clearConversation(thread: ThreadSummary) {
  await call("thread/clear", { threadId: thread.id });
  announceReversible(thread, "A new conversation begins. The files stay as they are.");
}

export function announceReversible(thread: ThreadSummary, text: string) {
  showToast({ text, action: offerBringBack(thread.id, true) });
}
