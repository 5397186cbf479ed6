// What the user has seen, and telling them of what they have not.

import { type ComputerId, notifySystem } from "../../api/backend";
import { call, listen } from "../../api/calls";
import type { Notification, ThreadId } from "../../api/generated";
import { withComputer } from "./place";
import { isCurrent, selectedThread, summaryOf, threadsRead, useSelection, useThreads } from "./store";

export function followAttention() {
  listen(announce);
  useThreads.subscribe(markRead);
  useSelection.subscribe(markRead);
  window.addEventListener("focus", markRead);
}

function isInView(threadId: ThreadId): boolean {
  return useSelection.getState().threadId === threadId && document.hasFocus();
}

function markRead() {
  const thread = selectedThread();
  if (thread?.unread && isInView(thread.id) && isCurrent(thread.id)) {
    // If this fails the mark stays, which is all the harm there is.
    call("thread/mark", { threadId: thread.id, unread: false }).catch(console.warn);
  }
}

async function announce(notification: Notification, computer: ComputerId) {
  const news = newsIn(notification);
  if (!news || isInView(news.threadId)) return;
  // The thread may be too new to be in the list.
  await threadsRead(computer);
  const title = summaryOf(news.threadId)?.title;
  if (title) await notifySystem(withComputer(title, computer), news.text).catch(console.warn);
}

function newsIn({ method, params }: Notification): { threadId: ThreadId; text: string } | undefined {
  if (method === "request/opened") return { threadId: params.threadId, text: "Waiting for you" };
  // A turn is stopped by the user, who knows.
  if (method !== "turn/ended" || params.status === "stopped") return undefined;
  return { threadId: params.threadId, text: params.status === "failed" ? "Its turn failed" : "Finished its turn" };
}
