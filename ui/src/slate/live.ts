import { createContext, use } from "react";
import { createStore } from "zustand";
import { call } from "../api/calls";
import { coalesce } from "../api/coalesce";
import { toApiError, unlessLinkError } from "../api/errors";
import type { ApiError, Block, Slate, ThreadId } from "../api/generated";
import { keepUnchanged } from "../parts/lib/keepUnchanged";
import { THREADS_KEPT } from "../parts/threads/useThread";

export type BlockOf<T extends Block["type"]> = Extract<Block, { type: T }>;
export type LiveSlate = ReturnType<typeof liveSlate>;

/** A thread's slate as last read, and the way to work in it. */
export function liveSlate(threadId: ThreadId) {
  const store = createStore<{ slate?: Slate; error?: ApiError }>(() => ({}));
  let previous: Promise<unknown> = Promise.resolve();

  function show({ blocks, running }: Slate) {
    store.setState(({ slate }) => ({
      slate: { blocks: keepUnchanged(slate?.blocks ?? [], blocks), running },
      error: undefined,
    }));
  }

  const refresh = coalesce(async () => {
    try {
      show(await call("slate/read", { threadId }));
    } catch (thrown) {
      const error = toApiError(thrown);
      // A deleted thread is about to leave the screen, and a link that is down has its own notice.
      if (error.data.code !== "notFound") store.setState({ error: unlessLinkError(error) });
    }
  });

  /** One call at a time, so that a button sends every value that was entered before it was pressed. */
  function inOrder<T>(task: () => Promise<T>): Promise<T> {
    const result = previous.then(task);
    previous = Promise.allSettled([result]);
    return result;
  }

  return { threadId, store, show, refresh, inOrder };
}

/** The slates of the threads that were last in view, to read while their link is down. */
const lastSeen = new Map<ThreadId, LiveSlate>();

export function slateOf(threadId: ThreadId): LiveSlate {
  return lastSeen.get(threadId) ?? liveSlate(threadId);
}

export function keepSeen(live: LiveSlate) {
  lastSeen.delete(live.threadId);
  lastSeen.set(live.threadId, live);
  // The one in view comes on top of those that were left.
  for (const id of [...lastSeen.keys()].slice(0, -THREADS_KEPT - 1)) lastSeen.delete(id);
}

export const SlateContext = createContext<LiveSlate | undefined>(undefined);

export function useLiveSlate(): LiveSlate {
  const slate = use(SlateContext);
  if (!slate) throw new Error("a block is drawn outside a slate");
  return slate;
}
