// Where each thread's branch stands. The header keeps it fresh for the thread in view.

import { useEffect } from "react";
import { create } from "zustand";
import { listen } from "../api/calls";
import { coalesce } from "../api/coalesce";
import { useConnection } from "../api/computers";
import { isLinkError, toApiError } from "../api/errors";
import type { GitStatus, ThreadId, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { askStatus } from "./steps";

/** Nothing watches `.git`, so a commit or a fetch by another program is found only by looking. */
const LOOK_EVERY_MS = 15_000;
/** A working agent changes the folder many times a second, and each look runs git. */
const GATHER_MS = 300;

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
    let gathering: ReturnType<typeof setTimeout> | undefined;
    function readSoon() {
      gathering ??= setTimeout(() => {
        gathering = undefined;
        readStatus(id);
      }, GATHER_MS);
    }
    const stopListening = listen(({ method, params }, computer) => {
      if (computer !== computerOf(id)) return;
      if ((method === "folder/changed" || method === "terminal/changed") && params.folder === folder) readSoon();
      if (method === "turn/ended" || (method === "git/step" && !params.step)) readSoon();
    });
    const looking = setInterval(() => document.hidden || readSoon(), LOOK_EVERY_MS);
    window.addEventListener("focus", readSoon);
    readStatus(id);
    return () => {
      stopListening();
      clearTimeout(gathering);
      clearInterval(looking);
      window.removeEventListener("focus", readSoon);
    };
  }, [id, folder, connection]);
}
