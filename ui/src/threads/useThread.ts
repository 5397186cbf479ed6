import { useEffect, useMemo } from "react";
import { createStore, useStore } from "zustand";
import { call } from "../api/backend";
import { coalesce } from "../api/coalesce";
import { toApiError } from "../api/errors";
import type { ApiError, Notification, Outlook, Thread, ThreadId, TurnId, TurnItem } from "../api/generated";
import { useNotification } from "../api/useNotification";
import { mergeItems, withNewest, withOlder, withStreamed } from "./merge";

/** Reads a thread, and keeps it current while the component is shown. */
export function useThread(threadId: ThreadId) {
  const { store, refresh, hear, loadOlder } = useMemo(() => liveThread(threadId), [threadId]);
  useNotification(hear);
  useEffect(() => {
    refresh();
    // This only warms the checkpoint. Whatever is wrong with the thread or its folder, the read reports.
    call("thread/open", { threadId }).catch(console.warn);
  }, [threadId, refresh]);
  return { ...useStore(store), refresh, loadOlder };
}

function liveThread(threadId: ThreadId) {
  const store = createStore<{ thread?: Thread; error?: ApiError }>(() => ({}));
  // Kept apart until a read shows the turn finished: items can come before their turn, or be newer than a read.
  const streamed = new Map<TurnId, TurnItem[]>();
  // One that is heard during a read may be newer than the read's.
  let heardOutlook: Outlook | undefined;

  function update(change: (thread: Thread) => Thread) {
    store.setState(({ thread }) => ({ thread: thread && change(thread) }));
  }

  const refresh = coalesce(async () => {
    try {
      heardOutlook = undefined;
      const read = await call("thread/read", { threadId });
      const fresh = { ...read, outlook: heardOutlook ?? read.outlook };
      for (const turn of fresh.turns) if (turn.status !== "running") streamed.delete(turn.id);
      store.setState(({ thread }) => ({ thread: withStreamed(withNewest(thread, fresh), streamed), error: undefined }));
    } catch (thrown) {
      const error = toApiError(thrown);
      // A deleted thread is about to leave the screen.
      if (error.data.code !== "notFound") store.setState({ error });
    }
  });

  function hear({ method, params }: Notification) {
    if (method === "thread/changed" && params.threadId === threadId) {
      refresh();
    } else if (method === "turn/updated" && params.threadId === threadId) {
      streamed.set(params.turnId, mergeItems(streamed.get(params.turnId) ?? [], params.items));
      update((thread) => withStreamed(thread, streamed));
    } else if (method === "thread/outlookChanged" && params.threadId === threadId) {
      heardOutlook = params.outlook;
      update((thread) => ({ ...thread, outlook: params.outlook }));
    }
  }

  async function loadOlder() {
    const beforeTurnId = store.getState().thread?.turns[0]?.id;
    if (!beforeTurnId) return;
    const page = await call("thread/read", { threadId, beforeTurnId });
    update((thread) => withOlder(thread, beforeTurnId, page));
  }

  return { store, refresh, hear, loadOlder };
}
