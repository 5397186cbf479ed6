// What becomes of the prompt that a rewind goes to just before.

import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ThreadId, Turn } from "../api/generated";
import { returnPrompt, useCutPrompts, withdrawReturned } from "../parts/drafts/returnPrompt";
import { sendPrompt } from "../parts/drafts/send";
import { count } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { showToast } from "../parts/overlays/toast";

export type Purpose = "goBack" | "edit" | "retry";

export function titleFor(purpose: Purpose | undefined, { number }: Turn): string {
  if (purpose === "edit") return `Edit the prompt of turn ${number}`;
  return purpose === "retry" ? `Retry turn ${number}` : `Rewind to ${placeOf(purpose, number)}`;
}

export function placeOf(purpose: Purpose | undefined, number: number): string {
  return `${purpose ? "before " : ""}turn ${number}`;
}

export function describePrompt(purpose: Purpose, { images }: Turn): string {
  const attached = images.length === 1 ? "image" : count(images.length, "image");
  const prompt = images.length > 0 ? `The prompt, with its ${attached},` : "The prompt";
  return purpose === "retry" ? `${prompt} is then sent again. Your draft stays.` : `${prompt} returns to the composer.`;
}

export async function passPromptOn(purpose: Purpose, threadId: ThreadId, { id, images }: Turn, text: string) {
  if (purpose === "retry") {
    try {
      return await sendPrompt(threadId, text, images);
    } catch (thrown) {
      const why = sentence(toApiError(thrown).message);
      showToast({ text: `The thread is rewound, but the prompt is in the composer, not sent. ${why}`, plain: true });
    }
  }
  await returnPrompt(threadId, { turnId: id, text, images });
}

/** After Bring back: a returned prompt leaves the composer once its own turn is in the conversation again. */
export async function withdrawBroughtBack(threadId: ThreadId) {
  const newest = () => useCutPrompts.getState()[threadId]?.at(-1)?.turnId;
  if (!newest()) return;
  const { turns } = await call("history/read", { threadId });
  while (turns.some(({ id, cut }) => !cut && id === newest())) withdrawReturned(threadId);
}
