// One computer's list of threads, kept current.

import { createStore } from "zustand";
import type { ComputerId } from "../../api/backend";
import { call } from "../../api/calls";
import { coalesce } from "../../api/coalesce";
import { connectionOf, findComputer, nameOf } from "../../api/computers";
import { toApiError, unlessLinkError } from "../../api/errors";
import type { ApiError, ThreadId, ThreadSummary } from "../../api/generated";
import { count } from "../lib/format";
import { keepUnchanged } from "../lib/keepUnchanged";
import { drawable } from "./summaries";

export interface ListState {
  /** Absent until the host has answered once. */
  threads?: ThreadSummary[];
  /** The connection that `threads` was read on. On any other they may be out of date. */
  connection?: number;
  error?: ApiError;
}

export function liveList(computer: ComputerId) {
  const store = createStore<ListState>(() => ({}));
  /** The threads that have changed since they were read. */
  let changed = new Set<ThreadId>();
  let anyMayHaveChanged = true;

  /** Resolves once the list has every change that has been heard of, or cannot be read. */
  const read = coalesce(async () => {
    const connection = connectionOf(findComputer(computer));
    const [threadIds, whole] = [[...changed], anyMayHaveChanged];
    if (connection === undefined || (!whole && threadIds.length === 0)) return;
    changed = new Set();
    anyMayHaveChanged = false;
    try {
      const { threads: known = [], error } = store.getState();
      const patched = whole || error ? undefined : await readChanged(known, threadIds);
      const rows = patched ?? (await call("thread/list", { computer })).threads;
      if (!Array.isArray(rows)) throw new Error(cannotShow("its list of threads"));
      const threads = drawable(rows);
      const left = rows.length - threads.length;
      store.setState({
        threads: keepUnchanged(known, threads),
        connection,
        error: left > 0 ? toApiError(cannotShow(count(left, "thread"))) : undefined,
      });
    } catch (thrown) {
      anyMayHaveChanged = true;
      store.setState({ error: unlessLinkError(toApiError(thrown)) });
    }
  });

  /** Gives nothing if a thread came, went or was archived, which can change the others' order and marks. */
  async function readChanged(known: ThreadSummary[], threadIds: ThreadId[]): Promise<ThreadSummary[] | undefined> {
    const old = new Map(known.map((thread) => [thread.id, thread]));
    if (!threadIds.every((id) => old.has(id))) return undefined;
    const { threads } = await call("thread/list", { computer, threadIds });
    const fresh = new Map(threads.map((thread) => [thread.id, thread]));
    if (threadIds.some((id) => fresh.get(id)?.archived !== old.get(id)?.archived)) return undefined;
    return known.map((thread) => fresh.get(thread.id) ?? thread);
  }

  function cannotShow(what: string): string {
    return `Respool cannot show ${what} from the host on ${nameOf(computer)}. Run the same version of Respool on both sides.`;
  }

  function hearChange(threadId: ThreadId) {
    changed.add(threadId);
    read();
  }

  function refresh(): Promise<void> {
    anyMayHaveChanged = true;
    return read();
  }

  return { store, read, refresh, hearChange };
}
