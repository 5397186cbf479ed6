// What deleting each of some attempts would lose.

import { useEffect, useEffectEvent, useState } from "react";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ApiError, ThreadId, ThreadSummary, WorktreeState } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useReconnect } from "../api/useNotification";

export interface Loss {
  /** The host's words for what goes with the thread. */
  note: string;
  state: WorktreeState | undefined;
  removeWorktree: boolean;
  /** What exists only in the worktree that is removed. */
  unsaved: string[];
}

export type Finding = { loss: Loss; error?: undefined } | { loss?: undefined; error: ApiError };

/** Reads them again when one of them starts or stops working. Nothing is known of any until that has ended. */
export function useLosses(threads: ThreadSummary[]) {
  const [round, setRound] = useState(0);
  const [read, setRead] = useState<{ question: string; findings: Map<ThreadId, Finding> }>();
  const question = JSON.stringify([round, threads.map(({ id, working }) => [id, working])]);
  const reload = () => setRound((count) => count + 1);
  useReconnect(threads[0] && computerOf(threads[0].id), reload);

  const readAll = useEffectEvent(() => Promise.all(threads.map(async (each) => [each.id, await find(each)] as const)));
  useEffect(() => {
    let wanted = true;
    readAll().then((all) => wanted && setRead({ question, findings: new Map(all) }));
    return () => {
      wanted = false;
    };
  }, [question]);

  return { findings: read?.findings, loading: read?.question !== question, reload };
}

async function find({ id: threadId, worktree }: ThreadSummary): Promise<Finding> {
  try {
    const state = worktree ? await call("worktree/inspect", { threadId }) : undefined;
    // Git would forget a worktree that was only moved, with what is staged there.
    const removeWorktree = state !== undefined && !state.isMissing && state.others.length === 0;
    const { note } = await call("thread/previewDelete", { threadId, removeWorktree });
    return { loss: { note, state, removeWorktree, unsaved: removeWorktree ? state.unsaved : [] } };
  } catch (thrown) {
    return { error: toApiError(thrown) };
  }
}
