import { useEffect, useMemo } from "react";
import { createStore, useStore } from "zustand";
import { call } from "../../api/backend";
import { coalesce } from "../../api/coalesce";
import { toApiError } from "../../api/errors";
import type { ApiError, Notification, Outlook, Thread, ThreadId, TurnId, TurnItem } from "../../api/generated";
import { useNotification } from "../../api/useNotification";
import { joins, mergeItems, withNewest, withOlder, withStreamed } from "./merge";

const PAGE_TURNS = 20;
/** A change is to the latest turn, or to the one before, whose files are counted just after it ends. */
const CHANGING_TURNS = 3;

export interface Paging {
  loadOlder: () => Promise<void>;
  /** Reads older turns until this one is there. False if it is not in the conversation. */
  loadBackTo: (turnId: TurnId) => Promise<boolean>;
}

/** Reads a thread, and keeps it current while the component is shown. */
export function useThread(threadId: ThreadId) {
  const { store, refresh, hear, paging } = useMemo(() => liveThread(threadId), [threadId]);
  useNotification(hear);
  useEffect(() => {
    refresh();
    // This only warms the checkpoint. Whatever is wrong with the thread or its folder, the read reports.
    call("thread/open", { threadId }).catch(console.warn);
  }, [threadId, refresh]);
  return { ...useStore(store), refresh, paging };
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

  async function readNewest(): Promise<Thread> {
    const shown = store.getState().thread;
    const few = shown && (await call("thread/read", { threadId, limit: CHANGING_TURNS }));
    return few && joins(shown, few) ? few : call("thread/read", { threadId, limit: PAGE_TURNS });
  }

  const refresh = coalesce(async () => {
    try {
      heardOutlook = undefined;
      const read = await readNewest();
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

  async function loadOlder(limit = PAGE_TURNS) {
    const beforeTurnId = store.getState().thread?.turns[0]?.id;
    if (!beforeTurnId) return;
    const page = await call("thread/read", { threadId, beforeTurnId, limit });
    update((thread) => withOlder(thread, beforeTurnId, page));
  }

  async function loadBackTo(turnId: TurnId) {
    const [turn] = (await call("thread/read", { threadId, lastTurnId: turnId, limit: 1 })).turns;
    const missing = () => (store.getState().thread?.turns[0]?.number ?? 0) - (turn?.number ?? Infinity);
    while (missing() > 0) await loadOlder(missing() + PAGE_TURNS);
    return Boolean(store.getState().thread?.turns.some(({ id }) => id === turnId));
  }

  return { store, refresh, hear, paging: { loadOlder, loadBackTo } satisfies Paging };
}
