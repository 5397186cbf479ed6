import type { ThreadId } from "../api/generated";
import { remembered } from "../parts/lib/remembered";
import { useThreads } from "../parts/threads/store";
import { ARCHIVE, type Folds, outline } from "./outline";

export const useFolds = remembered<Folds>("folds", {});

export function setFolded(key: string, folded: boolean) {
  useFolds.setState({ [key]: folded });
}

/** Opens whatever hides the thread's line. */
export function unfoldTo(threadId: ThreadId) {
  if (listedThreads().includes(threadId)) return;
  const lines = outline(useThreads.getState().threads ?? [], { [ARCHIVE]: false });
  const place = lines.findIndex(({ key }) => key === threadId);
  let depth = Number.POSITIVE_INFINITY;
  // Up from its line: the threads and the group that it is under, and then their heading.
  for (const line of lines.slice(0, place + 1).reverse()) {
    if (!("depth" in line)) return setFolded(line.key, false);
    if (line.depth < depth && line.key !== threadId) setFolded(line.key, false);
    depth = Math.min(depth, line.depth);
  }
}

/** Top to bottom, without those that a fold hides. */
export function listedThreads(folds: Folds = useFolds.getState()): ThreadId[] {
  return outline(useThreads.getState().threads ?? [], folds).flatMap(({ type, key }) => (type === "thread" ? key : []));
}
