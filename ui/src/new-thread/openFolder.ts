import { LOCAL, reconnected } from "../api/computers";
import { computerOf } from "../api/threadIds";
import { selectThread, threadsRead, useThreads } from "../parts/threads/store";
import { startNewThread } from "./NewThreadDialog";

/** For `respool <folder>`: the thread that was last used there, or else New thread. */
export async function openFolder(folder: string) {
  // At the start the host may not have answered yet.

  await reconnected(LOCAL, undefined);
  await threadsRead(LOCAL);
  const there =
    useThreads
      .getState()
      .threads?.filter((thread) => computerOf(thread.id) === LOCAL && thread.folder === folder && !thread.archived) ??
    [];
  const [latest] = there.toSorted((a, b) => b.usedAt - a.usedAt);
  if (latest) selectThread(latest.id);
  else await startNewThread({ computer: LOCAL, folder });
}
