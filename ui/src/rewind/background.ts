// What a way back does to the work that the thread has left running.

import type { FilePlan, PlannedProcess } from "../api/generated";

export type Background = Pick<FilePlan, "ends" | "processes">;

/** By id, the ticks that the user has changed. They outlast a change of scope. */
export type Stops = ReadonlyMap<string, boolean>;

export function willEnd({ id, mustEnd, leaves }: PlannedProcess, stops: Stops): boolean {
  return mustEnd || (stops.get(id) ?? leaves);
}

export function endingIds(plan: Background | undefined, stops: Stops): string[] {
  return plan?.processes?.flatMap((process) => (willEnd(process, stops) ? process.id : [])) ?? [];
}

/** What ends besides the listed processes: subagents, and on an older host all background work. */
export function otherEnds({ ends, processes = [] }: Background): string[] {
  return ends.filter((work) => !processes.some(({ command }) => command === work));
}
