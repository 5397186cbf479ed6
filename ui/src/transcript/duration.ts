import type { Turn } from "../api/generated";

/** "42 s", "3 min 5 s", "2 h 10 min". */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(Math.floor(milliseconds / 1000), 0);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Nothing for a moment, or for a turn that a crash cut off, which counts as ended only at the next start. */
export function durationOf({ status, error, startedAt, endedAt }: Turn): string | undefined {
  if (endedAt === null || endedAt - startedAt < 1000 || (status === "stopped" && error)) return undefined;
  return formatDuration(endedAt - startedAt);
}
