import { useEffect, useRef } from "react";
import type { Comparison } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { type Reading, useCall } from "../api/useCall";
import { useNotification } from "../api/useNotification";
import { useRefresh } from "../api/useRefresh";
import type { AttemptThread } from "../parts/threads/attempts";

/** Each reading looks over every worktree, and agents at work change files all the time. */
const FILES_EVERY_MS = 2000;

/** Read again whenever one of the attempts has changed, but never twice at once. */
export function useComparison(threads: AttemptThread[]): Reading<Comparison> {
  const threadId = threads[0]?.id;
  const reading = useCall("attempts/compare", threadId ? { threadId } : null);
  const refresh = useRefresh(reading);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);

  useNotification(({ method, params }, from) => {
    if (method === "thread/changed" || method === "turn/ended") {
      if (threads.some(({ id }) => id === params.threadId)) refresh();
    } else if (method === "folder/changed") {
      if (!threads.some(({ id, folder }) => folder === params.folder && computerOf(id) === from)) return;
      timer.current ??= setTimeout(() => {
        timer.current = undefined;
        refresh();
      }, FILES_EVERY_MS);
    }
  });
  // Only a folder whose thread has been opened is sure to be watched.
  useEffect(() => {
    window.addEventListener("focus", refresh);
    return () => {
      window.removeEventListener("focus", refresh);
      clearTimeout(timer.current);
    };
  }, [refresh]);

  return reading;
}
