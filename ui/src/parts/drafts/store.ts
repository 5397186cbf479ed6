import type { ThreadId } from "../../api/generated";
import type { Attachment } from "../images/attachment";
import { remembered } from "../lib/remembered";

export const useDrafts = remembered<Record<ThreadId, string | undefined>>("drafts", {});
export const useDraftImages = remembered<Record<ThreadId, Attachment[] | undefined>>("draft-images", {});
// The id of a prompt that came back and may have arrived all the same. It holds until the draft changes.
const usePromptIds = remembered<Record<ThreadId, string | undefined>>("draft-prompt-ids", {});

export interface Draft {
  text: string;
  images: Attachment[];
}

/** The id of a second draft that each thread has: the prompt for several attempts from one of its replies. */
export function attemptsDraftOf(threadId: ThreadId): string {
  return `${threadId} attempts`;
}

export function useDraft(threadId: ThreadId): Draft {
  return { text: useDrafts((drafts) => drafts[threadId] ?? ""), images: useDraftImages((all) => all[threadId]) ?? [] };
}

export function imagesOf(threadId: ThreadId): Attachment[] {
  return useDraftImages.getState()[threadId] ?? [];
}

export function draftOf(threadId: ThreadId): string {
  return useDrafts.getState()[threadId] ?? "";
}

export function setDraft(threadId: ThreadId, text: string) {
  useDrafts.setState({ [threadId]: text || undefined });
  forgetPromptId(threadId);
}

export function appendToDraft(threadId: ThreadId, word: string) {
  const typed = useDrafts.getState()[threadId] ?? "";
  setDraft(threadId, `${typed}${/\S$/.test(typed) ? " " : ""}${word} `);
}

export function appendParagraph(threadId: ThreadId, paragraph: string) {
  setDraft(threadId, [useDrafts.getState()[threadId]?.trimEnd(), paragraph].filter(Boolean).join("\n\n"));
}

export function addImages(threadId: ThreadId, images: Attachment[]) {
  changeImages(threadId, (held) => [...held, ...images]);
}

export function removeImages(threadId: ThreadId, images: Attachment[]) {
  changeImages(threadId, (held) => held.filter(({ key }) => !images.some((image) => image.key === key)));
}

interface Returning {
  promptId?: string;
  /** The texts of earlier prompts that came back too. It goes behind those that are still there. */
  behind?: string[];
}

/** Puts a prompt that was not sent back, in front of whatever has been typed since. */
export function returnToDraft(
  threadId: ThreadId,
  text: string,
  images: Attachment[] = [],
  { promptId, behind = [] }: Returning = {},
) {
  const draft = draftOf(threadId);
  const wasEmpty = !draft && imagesOf(threadId).length === 0;
  const end = Math.max(0, ...behind.map((earlier) => findLines(draft, earlier)?.end ?? 0));
  setDraft(threadId, joinLines(draft.slice(0, end), text, draft.slice(end && end + 1)));
  changeImages(threadId, (held) => (end ? [...held, ...images] : [...images, ...held]));
  if (promptId && wasEmpty) usePromptIds.setState({ [threadId]: promptId });
}

export function isInDraft(threadId: ThreadId, text: string): boolean {
  return findLines(draftOf(threadId), text) !== undefined;
}

/** Undoes `returnToDraft`. False, with the draft left alone, if the text is no longer there unchanged. */
export function takeFromDraft(threadId: ThreadId, text: string, images: Attachment[] = []): boolean {
  const draft = draftOf(threadId);
  const found = findLines(draft, text);
  if (text && !found) return false;
  if (found) setDraft(threadId, joinLines(draft.slice(0, Math.max(0, found.start - 1)), draft.slice(found.end + 1)));
  removeImages(threadId, images);
  return true;
}

/** Only whole lines count: "go" is not in "go on". */
function findLines(draft: string, text: string): { start: number; end: number } | undefined {
  const start = text ? `\n${draft}\n`.indexOf(`\n${text}\n`) : -1;
  return start < 0 ? undefined : { start, end: start + text.length };
}

function joinLines(...parts: string[]): string {
  return parts.filter(Boolean).join("\n");
}

/** The id that the draft was sent with before, if it is unchanged since. */
export function promptIdOfDraft(threadId: ThreadId): string | undefined {
  return usePromptIds.getState()[threadId];
}

export function forgetDraft(threadId: ThreadId) {
  for (const store of [useDrafts, usePromptIds]) store.setState({ [threadId]: undefined });
  useDraftImages.setState({ [threadId]: undefined });
}

function forgetPromptId(threadId: ThreadId) {
  if (promptIdOfDraft(threadId)) usePromptIds.setState({ [threadId]: undefined });
}

function changeImages(threadId: ThreadId, change: (held: Attachment[]) => Attachment[]) {
  const images = change(imagesOf(threadId));
  useDraftImages.setState({ [threadId]: images.length > 0 ? images : undefined });
  forgetPromptId(threadId);
}
