// What Esc twice took out of a composer, or the user removed from a queue, until Up recalls it.

import type { ThreadId } from "../../api/generated";
import { remembered } from "../lib/remembered";
import { type Draft, draftOf, imagesOf, removeImages, setDraft } from "./store";

export interface Cleared extends Draft {
  /** Higher for a later one. */
  order: number;
}

/** They share a quota with every draft. */
const MOST_KEPT = 20;

/** Newest first. Version 0.1.0 stored one text. */
export const useCleared = remembered<Record<ThreadId, Cleared[] | string | undefined>>("cleared-drafts", {});

export function clearedOf(threadId: ThreadId): Cleared[] {
  const stored = useCleared.getState()[threadId] || [];
  return typeof stored === "string" ? [{ text: stored, images: [], order: 0 }] : stored;
}

export function useHasCleared(threadId: ThreadId): boolean {
  return useCleared((all) => Boolean(all[threadId]?.length));
}

export function clearDraft(threadId: ThreadId) {
  const { images } = setAside(threadId, { text: draftOf(threadId), images: imagesOf(threadId) });
  setDraft(threadId, "");
  removeImages(threadId, images);
}

/** One that was set aside before goes back to its place. */
export function setAside(threadId: ThreadId, draft: Draft & { order?: number }): Cleared {
  const others = clearedOf(threadId);
  const cleared = { order: Math.max(Date.now(), (others[0]?.order ?? 0) + 1), ...draft };
  useCleared.setState({ [threadId]: [cleared, ...others].sort((a, b) => b.order - a.order).slice(0, MOST_KEPT) });
  return cleared;
}

/** False if it has been recalled already. */
export function takeCleared(threadId: ThreadId, { order }: Pick<Cleared, "order">): boolean {
  const all = clearedOf(threadId);
  const left = all.filter((each) => each.order !== order);
  useCleared.setState({ [threadId]: left.length > 0 ? left : undefined });
  return left.length < all.length;
}
