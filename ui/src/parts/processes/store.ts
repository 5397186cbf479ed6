// What the turns of all threads have left running.

import { create } from "zustand";
import { call, listen } from "../../api/calls";
import { coalesce } from "../../api/coalesce";
import { connectionOf, findComputer, hasCall, onConnected, perComputer, useComputers } from "../../api/computers";
import type { Process, ThreadId } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { keepUnchanged } from "../lib/keepUnchanged";
import { attempt } from "../refusals/attempt";

const NONE: Process[] = [];

/** Without those of a computer whose link is down, where it is not known what runs. */
const useRunning = create<Record<ThreadId, Process[]>>(() => ({}));

const readerOf = perComputer((computer) =>
  coalesce(async () => {
    const connection = () => connectionOf(findComputer(computer));
    const asked = connection();
    try {
      const canAsk = asked !== undefined && hasCall(findComputer(computer), "process/list");
      const { processes } = canAsk ? await call("process/list", { computer }) : { processes: NONE };
      if (asked !== connection()) return;
      const known = useRunning.getState();
      const all = Object.fromEntries(Object.entries(known).filter(([id]) => computerOf(id) !== computer));
      const drawable = processes.filter(({ command, ports }) => typeof command === "string" && Array.isArray(ports));
      for (const id of new Set(drawable.map(({ threadId }) => threadId))) {
        const own = drawable.filter(({ threadId }) => threadId === id);
        all[id] = keepUnchanged(known[id] ?? NONE, own);
      }
      useRunning.setState(all, true);
    } catch (error) {
      // The next change or connection reads it again.
      console.warn(error);
    }
  }),
);

export function followProcesses() {
  listen(({ method }, computer) => method === "process/changed" && readerOf(computer)());
  onConnected((computer) => readerOf(computer)());
  useComputers.subscribe((_, before) => {
    for (const { id } of before.computers) if (connectionOf(findComputer(id)) === undefined) readerOf(id)();
  });
}

export function processesOf(threadId: ThreadId): Process[] {
  return useRunning.getState()[threadId] ?? NONE;
}

export function useProcesses(threadId: ThreadId): Process[] {
  return useRunning((all) => all[threadId] ?? NONE);
}

/** Resolves once they have left the list, or the failure is shown. */
export function stopProcesses(threadId: ThreadId, processes: Process[]): Promise<void> {
  return attempt("Could not stop it", async () => {
    await Promise.all(processes.map(({ id }) => call("process/stop", { threadId, processId: id })));
    await readerOf(computerOf(threadId))();
  });
}

/** The parameter that spares processes in a way back. An older host would refuse it. */
export function keepingProcesses(threadId: ThreadId): { keepProcesses?: true } {
  return hasCall(findComputer(computerOf(threadId)), "process/list") ? { keepProcesses: true } : {};
}
