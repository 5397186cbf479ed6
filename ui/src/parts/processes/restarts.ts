// The commands that had to end with an agent's program, until the user starts them again or dismisses them.

import type { PlannedProcess, ThreadId } from "../../api/generated";
import { remembered } from "../lib/remembered";
import { onThreadsGone } from "../threads/store";

export const useRestarts = remembered<Record<ThreadId, string[] | undefined>>("restarts", {});

onThreadsGone((threads) => useRestarts.setState(Object.fromEntries(threads.map(({ id }) => [id, undefined]))));

/** `processes` are those of a way back that has been taken. */
export function offerRestarts(threadId: ThreadId, processes: PlannedProcess[] = []) {
  const commands = processes.flatMap(({ mustEnd, restart }) => (mustEnd && restart) || []);
  if (commands.length === 0) return;
  useRestarts.setState((all) => ({ [threadId]: [...new Set([...(all[threadId] ?? []), ...commands])] }));
}

export function forgetRestart(threadId: ThreadId, command: string) {
  useRestarts.setState((all) => ({ [threadId]: all[threadId]?.filter((other) => other !== command) }));
}
