import type { Turn } from "../api/generated";
import { formatDuration } from "../parts/lib/format";

/** Nothing for a moment, or for a turn that a crash cut off, which counts as ended only at the next start. */
export function durationOf({ status, error, startedAt, endedAt }: Turn): string | undefined {
  if (endedAt === null || endedAt - startedAt < 1000 || (status === "stopped" && error)) return undefined;
  return formatDuration(endedAt - startedAt);
}
