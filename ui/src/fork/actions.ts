import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { type Action, onThread } from "../parts/actions/registry";
import { showTry } from "./TryDialog";

export const FORK_ACTIONS: Action[] = [
  {
    id: "attempts.fromReply",
    needs: "attempts/start",
    title: "Try it several ways from the latest reply",
    group: "Conversation",
    key: "Alt+W",
    offer: onThread(tryFromLatest, ({ working }) => !working),
  },
];

async function tryFromLatest(thread: ThreadSummary) {
  const turn = (await call("history/read", { threadId: thread.id })).turns.findLast(({ cut }) => !cut);
  if (!turn)
    throw new Error("This thread has no reply yet. For a first prompt, use Try it several ways in New thread.");
  showTry(thread, turn);
}
