import type { ImageId, ThreadId } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { attachStored } from "../images/attachment";
import { deliver } from "./outbox";

/** Sends a prompt that is not the draft. A refusal is thrown, and puts nothing in the composer. */
export async function sendPrompt(threadId: ThreadId, text: string, imageIds: ImageId[] = []): Promise<void> {
  await deliver({ threadId, text, images: attachStored(computerOf(threadId), imageIds) }, { returns: false });
}
