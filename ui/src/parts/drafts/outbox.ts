// A prompt runs once and is never lost: it is stored, with an id, from leaving the draft until its host has answered.

import { call } from "../../api/calls";
import { connectionOf, findComputer, onConnected, reconnected } from "../../api/computers";
import { isLinkError, isLinkLost, toApiError } from "../../api/errors";
import type { ThreadId, TurnId } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { type Attachment, toNewImage } from "../images/attachment";
import { remembered } from "../lib/remembered";
import { showToast } from "../overlays/toast";
import { markGone } from "./orphans";
import {
  askAfterReturned,
  forgetReturned,
  hasArrived,
  isUnasked,
  type Outgoing,
  returnedTo,
  returnPrompt,
  useReturned,
} from "./returned";
import { draftOf, promptIdOfDraft, removeImages, setDraft } from "./store";

export const useOutbox = remembered<{ prompts: Outgoing[] }>("outbox", { prompts: [] });

/** By id, the prompts that this window is sending. Any other in the outbox is from before a restart. */
const sending = new Map<string, { images: Attachment[] }>();
let lastOrder = 0;

/**
 * Sends the thread's draft, and again with the same id each time that the link drops before the answer. A refusal puts
 * it back and is thrown. Gives the turn's id only if the first try was answered.
 */
export async function sendDraft(threadId: ThreadId, text: string, images: Attachment[]): Promise<TurnId | undefined> {
  if (returnedTo(threadId).some(isUnasked) && !(await isStillToSend(threadId))) return undefined;
  forgetReturned((returned) => returned.threadId === threadId);
  lastOrder = Math.max(lastOrder + 1, Date.now());
  const prompt = { promptId: promptIdOfDraft(threadId) ?? newPromptId(), threadId, text, order: lastOrder };
  const { promptId } = prompt;
  const thisSending = { images };
  const isWanted = () => sending.get(promptId) === thisSending;
  sending.set(promptId, thisSending);
  useOutbox.setState(({ prompts }) => ({ prompts: [...prompts, prompt] }));
  // Cleared at once, so that the next prompt can be typed while this one is on its way.
  setDraft(threadId, "");
  removeImages(threadId, images);

  const computer = computerOf(threadId);
  const attached = images.length > 0 ? images.map(toNewImage) : undefined;
  for (let isFirst = true; isWanted(); isFirst = false) {
    const connection = connectionOf(findComputer(computer));
    try {
      const { turnId } = await call("turn/start", { threadId, text, images: attached, attended: true, promptId });
      if (isWanted()) remove(prompt);
      return isFirst ? turnId : undefined;
    } catch (thrown) {
      if (!isWanted()) break;
      const error = toApiError(thrown);
      const mayHaveArrived = isFirst ? isLinkLost(error) : isLinkError(error);
      if (mayHaveArrived && (await reconnected(computer, connection))) continue;
      if (error.data.code === "notFound") markGone(threadId);
      if (isWanted()) takeBack(prompt, mayHaveArrived || !isFirst);
      throw error;
    }
  }
  return undefined;
}

/** Enter can come before the host has said which of the prompts in the draft it has already. */
async function isStillToSend(threadId: ThreadId): Promise<boolean> {
  const draft = draftOf(threadId);
  const asked = returnedTo(threadId)
    .filter(isUnasked)
    .map(({ promptId }) => promptId);
  await askAfterReturned(threadId);
  const answered = returnedTo(threadId).filter(({ promptId }) => asked.includes(promptId));
  return answered.length > 0 && !answered.some(hasArrived) && draftOf(threadId) === draft;
}

/** Stops sending it, and returns it to the draft. If it turns out to have arrived, it leaves the draft again. */
export function takeBack(prompt: Outgoing, mayHaveArrived = true) {
  returnPrompt(prompt, sending.get(prompt.promptId)?.images ?? [], mayHaveArrived ? "unasked" : "unsent");
  remove(prompt);
  if (connectionOf(findComputer(computerOf(prompt.threadId))) !== undefined) askAfterOnce(prompt.threadId);
}

/** If this fails, the next connection or the next Enter asks again. */
function askAfterOnce(threadId: ThreadId) {
  askAfterReturned(threadId).catch(console.warn);
}

/** Whether it is sent again when the link is back. One from before a restart is only asked after. */
export function isBeingSent({ promptId }: Outgoing): boolean {
  return sending.has(promptId);
}

/** Asks each computer, as it connects, after the prompts that were taken back or left by an earlier window. */
export function followOutbox() {
  onConnected(async (computer) => {
    for (const threadId of new Set(useReturned.getState().prompts.map((prompt) => prompt.threadId)))
      if (computerOf(threadId) === computer) askAfterOnce(threadId);
    const left = useOutbox
      .getState()
      .prompts.filter((each) => computerOf(each.threadId) === computer && !isBeingSent(each));
    // Newest first, since each goes in front of the draft.
    for (const prompt of left.reverse()) await settle(prompt);
  });
}

async function settle(prompt: Outgoing) {
  const { threadId, promptId } = prompt;
  let arrived: boolean | undefined;
  try {
    arrived = Boolean((await call("prompt/find", { threadId, promptId })).turnId);
  } catch (thrown) {
    const error = toApiError(thrown);
    if (isLinkError(error) || error.data.code === "stopped") return;
    if (error.data.code === "notFound") markGone(threadId);
  }
  if (!useOutbox.getState().prompts.includes(prompt)) return;
  if (arrived) return remove(prompt);
  takeBack(prompt, arrived === undefined);
  // Its thread may be gone, and a notice in the thread says that it is in doubt.
  if (arrived === undefined) return;
  showToast({
    text: "A prompt that was on its way when the window closed is back in its thread’s composer.",
    plain: true,
  });
}

function remove({ promptId }: Outgoing) {
  sending.delete(promptId);
  useOutbox.setState(({ prompts }) => ({ prompts: prompts.filter((prompt) => prompt.promptId !== promptId) }));
}

function newPromptId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
