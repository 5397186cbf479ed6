// Where each thread's branch stands. The header keeps it fresh for the thread in view.

import { useEffect } from "react";
import { create } from "zustand";
import { coalesce } from "../api/coalesce";
import { useConnection } from "../api/computers";
import { isLinkError, toApiError } from "../api/errors";
import { followGit } from "../api/followGit";
import type { GitStatus, ThreadId, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { askStatus } from "./steps";

const useStatuses = create<Record<ThreadId, GitStatus | undefined>>(() => ({}));
const readers = new Map<ThreadId, () => Promise<void>>();

/** Nothing in a folder without git, or before the first answer. */
export function useStatus(threadId: ThreadId): GitStatus | undefined {
  return useStatuses((all) => all[threadId]);
}

export function statusOf(threadId: ThreadId): GitStatus | undefined {
  return useStatuses.getState()[threadId];
}

/** Never rejects. While the link is down the last answer stays. */
export function readStatus(threadId: ThreadId): Promise<void> {
  const reader = readers.get(threadId) ?? coalesce(() => read(threadId));
  readers.set(threadId, reader);
  return reader();
}

async function read(threadId: ThreadId) {
  const last = statusOf(threadId);
  const status = await askStatus(threadId).catch((thrown) => (isLinkError(toApiError(thrown)) ? last : undefined));
  if (JSON.stringify(status) !== JSON.stringify(last)) useStatuses.setState({ [threadId]: status });
}

export function useStatusWatch({ id, folder }: ThreadSummary) {
  const connection = useConnection(computerOf(id));
  useEffect(() => {
    if (connection === undefined) return;
    readStatus(id);
    return followGit(computerOf(id), folder, () => readStatus(id));
  }, [id, folder, connection]);
}
