import { useState } from "react";
import { clearedOf, setAside, takeCleared } from "../drafts/cleared";
import { addImages, type Draft, removeImages, setDraft } from "../drafts/store";

/** Only a draft that was cleared has an `order`. */
type Entry = Draft & { order?: number };

/**
 * Walks through the drafts that were cleared, and then the prompts that were `sent`, newest first. A walk begins only
 * where there is no text, and ends with the first change, so it never replaces what was typed.
 */
export function useHistory(draftId: string, text: string, sent: () => Draft[]) {
  const [walk, setWalk] = useState<{ entries: Entry[]; index: number }>();
  const shown = walk?.entries[walk.index];
  const walking = shown?.text === text;
  if (walk && !walking) setWalk(undefined);

  /** Returns whether there was a step to take. */
  function step(direction: "older" | "newer"): boolean {
    if (!walking && (text || direction === "newer")) return false;
    const { entries, index } = (walking && walk) || { entries: [...clearedOf(draftId), ...sent()], index: -1 };
    const nextIndex = index + (direction === "older" ? 1 : -1);
    if (nextIndex >= entries.length) return false;
    const next: Entry | undefined = entries[nextIndex];
    // A cleared draft is either in the composer or set aside, so that neither an edit nor a restart loses it.
    if (walking && shown.order !== undefined) setAside(draftId, shown);
    if (next?.order !== undefined) takeCleared(draftId, { order: next.order });
    if (walking) removeImages(draftId, shown.images);
    addImages(draftId, next?.images ?? []);
    setDraft(draftId, next?.text ?? "");
    setWalk(next && { entries, index: nextIndex });
    return true;
  }

  return { walking, step, end: () => setWalk(undefined) };
}
