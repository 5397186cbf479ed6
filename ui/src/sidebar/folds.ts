import type { ThreadId } from "../api/generated";
import { remembered } from "../parts/lib/remembered";
import { summaryOf, useThreads } from "../parts/threads/store";
import { ARCHIVE, type Folds, outline } from "./outline";

export const useFolds = remembered<Folds>("folds", {});

export function setFolded(key: string, folded: boolean) {
  useFolds.setState({ [key]: folded });
}

/** Opens whatever hides the thread's line. */
export function unfoldTo(threadId: ThreadId) {
  if (listedThreads().includes(threadId)) return;
  for (let thread = summaryOf(threadId); thread; thread = summaryOf(thread.parentId)) {
    if (thread.archived) setFolded(ARCHIVE, false);
    if (thread.parentId) useFolds.setState({ [thread.parentId]: undefined });
  }
}

/** Top to bottom, without those that a fold hides. */
export function listedThreads(folds: Folds = useFolds.getState()): ThreadId[] {
  return outline(useThreads.getState().threads ?? [], folds).flatMap(({ type, key }) => (type === "thread" ? key : []));
}
