// A file that no checkpoint holds has checkpoints of its own. The API gives its path where it would give a folder's.

import type { ThreadSummary } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import type { Place } from "../threads/place";
import { useThreads } from "../threads/store";

/** Whether the `folder` of a span is in fact one file. Any other is a thread's folder, or a worktree's origin. */
export function isLoneFile({ computer, folder }: Place): boolean {
  const { threads } = useThreads.getState();
  const uses = (thread: ThreadSummary) => thread.folder === folder || thread.worktree?.origin === folder;
  return threads !== undefined && !threads.some((thread) => computerOf(thread.id) === computer && uses(thread));
}

/** The folder that a span's paths are relative to. */
export function baseOf(place: Place): string {
  return isLoneFile(place) ? place.folder.replace(/[^/\\]+$/, "") : place.folder;
}

/** The one file that a state holds, by its path in `folder` if it is inside. Nothing for a state of the folder. */
export function loneFileOf(state: { folder?: string }, folder: string): string | undefined {
  if (!state.folder || state.folder === folder) return undefined;
  const inside = ["/", "\\"].some((separator) => state.folder?.startsWith(folder + separator));
  return inside ? state.folder.slice(folder.length + 1) : state.folder;
}
