import type { Thread, Turn } from "../api/generated";
import { showTurnChanges } from "../changes/store";
import { type Action, useHandler } from "../parts/actions/registry";
import { copyText } from "../parts/lib/copyText";
import { showToast } from "../parts/overlays/toast";
import { hasReply, wholeReply } from "./reply";

export const TRANSCRIPT_ACTIONS: Action[] = [
  {
    id: "turn.changes",
    needs: "diff/list",
    title: "See what the agent last changed",
    group: "Conversation",
    key: "Mod+D",
  },
  { id: "conversation.find", title: "Find in the conversation", group: "Conversation", key: "Mod+F" },
  { id: "turn.copy", title: "Copy the latest reply", group: "Conversation", key: "Alt+C" },
];

export function useTranscriptActions(thread: Thread) {
  const { turns } = thread;
  const changed = turns.findLast(({ changes, before, after }) => changes?.files && before && after);
  const replied = turns.findLast(hasReply);
  const copy = (turn: Turn) =>
    copyText(wholeReply(thread.id, turn)).then(() => showToast({ text: "The reply is copied." }));
  useHandler("turn.changes", () => changed && showTurnChanges(changed), Boolean(changed));
  useHandler("turn.copy", () => replied && copy(replied), Boolean(replied));
}
