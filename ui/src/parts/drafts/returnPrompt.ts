// The prompts that a rewind or a summary returned to the composer. Each also stays in its cut turn.

import type { ImageId, ThreadId, TurnId } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { attachStored } from "../images/attachment";
import { remembered } from "../lib/remembered";
import { type Draft, returnToDraft, takeFromDraft } from "./store";

interface CutPrompt extends Draft {
  turnId: TurnId;
  /** It left the draft to make room for the next. */
  displaced?: boolean;
}

/** Oldest first, as the rewinds stack. */
export const useCutPrompts = remembered<Record<ThreadId, CutPrompt[] | undefined>>("cut-prompts", {});

/** It takes the place of one that was returned before and has not been changed, so that two never run as one. */
export async function returnPrompt(
  threadId: ThreadId,
  { turnId, text, images }: { turnId: TurnId; text: string; images: ImageId[] },
): Promise<void> {
  const earlier = useCutPrompts.getState()[threadId] ?? [];
  const last = earlier.at(-1);
  const before = last ? earlier.with(-1, { ...last, displaced: takeFromDraft(threadId, last.text, last.images) }) : [];
  const prompt = { turnId, text, images: attachStored(computerOf(threadId), images) };
  returnToDraft(threadId, text, prompt.images);
  useCutPrompts.setState({ [threadId]: [...before.filter((each) => each.turnId !== turnId), prompt] });
}

/** Reverses the newest `returnPrompt`, unless its text has been changed. */
export function withdrawReturned(threadId: ThreadId) {
  const prompts = useCutPrompts.getState()[threadId] ?? [];
  const [last, before] = [prompts.at(-1), prompts.at(-2)];
  if (!last) return;
  useCutPrompts.setState({ [threadId]: prompts.slice(0, -1) });
  if (takeFromDraft(threadId, last.text, last.images) && before?.displaced)
    returnToDraft(threadId, before.text, before.images);
}

export function forgetCutPrompts(threadId: ThreadId) {
  if (useCutPrompts.getState()[threadId]) useCutPrompts.setState({ [threadId]: undefined });
}
