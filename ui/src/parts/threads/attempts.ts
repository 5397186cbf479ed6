// The threads that try one prompt side by side.

import type { AttemptMark, ThreadSummary } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { AGENTS } from "../agents/kinds";

export type AttemptThread = ThreadSummary & { attempt: AttemptMark };

/** Tells the group from those of every computer. Nothing for a thread that is no attempt. */
export function groupOf({ id, attempt }: ThreadSummary): string | undefined {
  return attempt && JSON.stringify(["attempts", computerOf(id), attempt.groupId]);
}

/** By their numbers. */
export function attemptsIn(group: string | undefined, threads: ThreadSummary[] = []): AttemptThread[] {
  return threads
    .filter((thread): thread is AttemptThread => thread.attempt !== undefined && groupOf(thread) === group)
    .sort((one, other) => one.attempt.number - other.attempt.number);
}

/** The last one left of a group is a plain thread. */
export function hasOtherAttempts(thread: ThreadSummary, threads: ThreadSummary[] | undefined): boolean {
  return thread.attempt !== undefined && attemptsIn(groupOf(thread), threads).length > 1;
}

/** "2 · Codex". */
export function nameOfAttempt({ attempt, agent }: AttemptThread): string {
  return `${attempt.number} · ${AGENTS[agent].name}`;
}

/** The one that it was begun with. Nothing for Shell. */
export function modelOfAttempt({ attempt, agent }: AttemptThread): string | undefined {
  return AGENTS[agent].runsScripts ? undefined : (attempt.model ?? "Default model");
}
