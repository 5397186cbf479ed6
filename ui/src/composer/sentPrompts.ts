import type { Thread } from "../api/generated";
import { computerOf } from "../api/threadIds";
import type { Draft } from "../parts/drafts/store";
import { attachStored } from "../parts/images/attachment";

/** What the user sent in the turns that have been read, and what is queued. Newest first, and a repeated one once. */
export function sentPrompts({ id, turns, queue }: Thread): Draft[] {
  return [...turns.map(({ prompt, images, startedBy }) => ({ text: prompt, images, startedBy })), ...queue]
    .filter(({ startedBy }) => startedBy === "user")
    .filter(({ text, images }, index, all) => images.length > 0 || text !== all[index + 1]?.text)
    .map(({ text, images }) => ({ text, images: attachStored(computerOf(id), images) }))
    .reverse();
}
