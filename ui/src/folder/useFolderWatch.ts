import { useEffect, useRef } from "react";
import { call } from "../api/calls";
import type { Thread } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useNotification } from "../api/useNotification";
import { forgetFailure } from "../parts/checkpoints/store";

const LOOK_EVERY_MS = 3000;

/** Reads the thread again when its folder may have gone or come back, since no notification says so. */
export function useFolderWatch(thread: Thread | undefined, refresh: () => void) {
  const { id: threadId, folder } = thread ?? {};
  const computer = threadId && computerOf(threadId);
  const unusable = Boolean(thread?.folderProblem);

  useNotification(({ method, params }, from) => {
    if (from !== computer) return;
    // A turn changes files all the time, and its end has the thread read anyway.
    if (method === "folder/changed" && params.folder === folder && !thread?.working) refresh();
  });
  useEffect(() => {
    window.addEventListener("focus", refresh);
    return () => window.removeEventListener("focus", refresh);
  }, [refresh]);

  useEffect(() => {
    if (!unusable) return;
    const timer = setInterval(() => document.hidden || refresh(), LOOK_EVERY_MS);
    return () => {
      clearInterval(timer);
      // A first checkpoint that failed meanwhile had the same cause, and must not outlast it.
      if (computer) forgetFailure(computer, folder);
    };
  }, [unusable, computer, folder, refresh]);

  const wasUnusable = useRef(false);
  useEffect(() => {
    // Opening the thread could neither warm nor watch the folder then.
    if (threadId && wasUnusable.current && !unusable) call("thread/open", { threadId }).catch(console.warn);
    wasUnusable.current = unusable;
  }, [threadId, unusable]);
}
