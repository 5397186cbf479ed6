import { selectThread, threadsRead, useThreads } from "../parts/threads/store";
import { startNewThread } from "./NewThreadDialog";

/** For `respool <folder>`: the thread that was last used there, or else New thread. */
export async function openFolder(folder: string) {
  await threadsRead();
  const there = useThreads.getState().threads?.filter((thread) => thread.folder === folder && !thread.archived) ?? [];
  const [latest] = there.toSorted((a, b) => b.usedAt - a.usedAt);
  if (latest) selectThread(latest.id);
  else await startNewThread(folder);
}
