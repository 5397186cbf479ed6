// A prompt runs once and is never lost: it is stored, with an id, from leaving the draft until its host has answered.

import { call } from "../../api/calls";
import { connectionOf, findComputer, onConnected, reconnected } from "../../api/computers";
import { isLinkError, isLinkLost, toApiError } from "../../api/errors";
import type { NewImage, ThreadId, TurnId } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { type Attachment, toNewImage } from "../images/attachment";
import { randomId } from "../lib/randomId";
import { remembered } from "../lib/remembered";
import { showToast } from "../overlays/toast";
import { summaryOf } from "../threads/store";
import { markGone } from "./orphans";
import {
  askAfterReturned,
  forgetReturned,
  hasArrived,
  isUnasked,
  type Outgoing,
  putBack,
  returnedTo,
  useReturned,
} from "./returned";
import { forgetCutPrompts } from "./returnPrompt";
import { type Draft, draftOf, promptIdOfDraft, removeImages, setDraft } from "./store";
import { titleFor } from "./title";
import { ifHeldIn } from "./waiting";

export const useOutbox = remembered<{ prompts: Outgoing[] }>("outbox", { prompts: [] });

/** By id, the prompts that this window is sending. Any other in the outbox is from before a restart. */
const sending = new Map<string, Outgoing>();
let lastOrder = 0;
/** By thread, the reading of the latest prompt's images. A prompt without any must not overtake it. */
const reading = new Map<ThreadId, Promise<unknown>>();

/** Sends the thread's draft. A refusal puts it back and is thrown. */
export async function sendDraft(threadId: ThreadId, text: string, images: Attachment[]): Promise<TurnId | undefined> {
  if (returnedTo(threadId).some(isUnasked) && !(await isStillToSend(threadId))) return undefined;
  forgetReturned((returned) => returned.threadId === threadId);
  forgetCutPrompts(threadId);
  const delivery = deliver({ threadId, text, images }, { promptId: promptIdOfDraft(threadId), returns: true });
  // Cleared at once, so that the next prompt can be typed while this one is on its way.
  setDraft(threadId, "");
  removeImages(threadId, images);
  return delivery;
}

/**
 * Sends a prompt, and again with the same id each time that the link drops before the answer. Gives the turn's id only
 * if the first try was answered. With `returns`, a prompt that is refused goes to the draft.
 */
export async function deliver(
  { threadId, text, images }: Draft & { threadId: ThreadId },
  { promptId = randomId(), returns }: { promptId?: string; returns: boolean },
): Promise<TurnId | undefined> {
  lastOrder = Math.max(lastOrder + 1, Date.now());
  const prompt = { promptId, threadId, text, order: lastOrder, ...(images.length > 0 && { images }) };
  const isWanted = () => sending.get(promptId) === prompt;
  sending.set(promptId, prompt);
  useOutbox.setState(({ prompts }) => ({ prompts: [...prompts, prompt] }));

  function giveUp(mayHaveArrived: boolean) {
    if (!isWanted()) return;
    if (returns || mayHaveArrived) takeBack(prompt, mayHaveArrived);
    else remove(prompt);
  }

  const attached = await readInOrder(threadId, images).catch((thrown) => {
    giveUp(false);
    throw toApiError(thrown);
  });
  const agent = summaryOf(threadId)?.agent;
  const title = agent && titleFor(text, agent);
  const params = { threadId, text, images: attached, attended: true, holdOnFailure: true, title, promptId };
  const computer = computerOf(threadId);
  for (let isFirst = true; isWanted(); isFirst = false) {
    const connection = connectionOf(findComputer(computer));
    try {
      const { turnId } = await call("turn/start", { ...params, ifHeld: ifHeldIn(threadId) });
      if (isWanted()) remove(prompt);
      return isFirst ? turnId : undefined;
    } catch (thrown) {
      if (!isWanted()) break;
      const error = toApiError(thrown);
      const mayHaveArrived = isFirst ? isLinkLost(error) : isLinkError(error);
      if (mayHaveArrived && (await reconnected(computer, connection))) continue;
      if (error.data.code === "notFound") markGone(threadId);
      giveUp(mayHaveArrived || !isFirst);
      throw error;
    }
  }
  return undefined;
}

function readInOrder(threadId: ThreadId, images: Attachment[]): Promise<NewImage[] | undefined> {
  const before = reading.get(threadId) ?? Promise.resolve();
  const read = before.then(() => (images.length > 0 ? Promise.all(images.map(toNewImage)) : undefined));
  // Settled with nothing, so that the bytes are not held here.
  const done = () => {};
  reading.set(threadId, read.then(done, done));
  return read;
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
  putBack(prompt, mayHaveArrived ? "unasked" : "unsent");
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
