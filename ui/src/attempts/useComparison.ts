import { useEffect, useRef, useState } from "react";
import type { Comparison } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { type Reading, useCall } from "../api/useCall";
import { useNotification } from "../api/useNotification";
import type { AttemptThread } from "../parts/threads/attempts";

/** Each reading looks over every worktree, and agents at work change files all the time. */
const FILES_EVERY_MS = 2000;

/** Read again whenever one of the attempts has changed, but never twice at once. */
export function useComparison(threads: AttemptThread[]): Reading<Comparison> {
  const threadId = threads[0]?.id;
  const reading = useCall("attempts/compare", threadId ? { threadId } : null);
  const { loading, reload } = reading;
  const [stale, setStale] = useState(false);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);

  useNotification(({ method, params }, from) => {
    if (method === "thread/changed" || method === "turn/ended") {
      if (threads.some(({ id }) => id === params.threadId)) setStale(true);
    } else if (method === "folder/changed") {
      if (!threads.some(({ id, folder }) => folder === params.folder && computerOf(id) === from)) return;
      timer.current ??= setTimeout(() => {
        timer.current = undefined;
        setStale(true);
      }, FILES_EVERY_MS);
    }
  });
  // Only a folder whose thread has been opened is sure to be watched.
  useEffect(() => {
    const doubt = () => setStale(true);
    window.addEventListener("focus", doubt);
    return () => {
      window.removeEventListener("focus", doubt);
      clearTimeout(timer.current);
    };
  }, []);
  useEffect(() => {
    if (!stale || loading) return;
    setStale(false);
    reload();
  }, [stale, loading, reload]);

  return reading;
}
