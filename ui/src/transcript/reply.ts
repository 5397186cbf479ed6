import { call } from "../api/calls";
import type { ThreadId, Turn } from "../api/generated";

export function hasReply({ reply, replyIndex }: Turn): boolean {
  return reply !== "" || replyIndex !== undefined;
}

/** All of the turn's last reply, which is read first if it came shortened. */
export function wholeReply(threadId: ThreadId, turn: Turn): string | Promise<string> {
  const item = turn.items.find(({ index }) => index === turn.replyIndex);
  if (!item) return turn.reply;
  const textOf = ({ content }: typeof item) => ("text" in content ? content.text : "");
  return item.shortened
    ? call("item/read", { threadId, turnId: turn.id, index: item.index }).then(textOf)
    : textOf(item);
}
