// The threads that wait for an approval or an answer.

import { showWaiting } from "../../api/backend";
import type { ThreadSummary } from "../../api/generated";
import { useSelection, useThreads } from "./store";

export function isWaiting({ status }: ThreadSummary): boolean {
  return status === "waiting";
}

/** Also for a setup that asks or has failed, which holds the thread's prompts up. */
export function needsUser(thread: ThreadSummary): boolean {
  const { setup, archived } = thread;
  return isWaiting(thread) || (!archived && (setup?.state === "asks" || setup?.state === "failed"));
}

export function countWaiting({ threads = [] }: { threads?: ThreadSummary[] }): number {
  return threads.filter(needsUser).length;
}

/** Keeps the count in the window's title, which shows while the window does not. */
export function followWaiting() {
  let shown: number | undefined;
  useThreads.subscribe((state) => {
    const count = countWaiting(state);
    if (count !== shown) showWaiting(count).catch(console.warn);
    shown = count;
  });
}

/** Goes on from the thread in view, oldest first and round to that thread itself, so that each gets its turn. */
export function nextThread(wanted: (thread: ThreadSummary) => boolean): ThreadSummary | undefined {
  const { threads = [] } = useThreads.getState();
  const place = threads.findIndex(({ id }) => id === useSelection.getState().threadId);
  return threads.findLast((thread, index) => index < place && wanted(thread)) ?? threads.findLast(wanted);
}
