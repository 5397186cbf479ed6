// Why a thread's last commit, and its last other step, were refused. It is kept until it is dismissed or untrue.

import { useEffect } from "react";
import type { ApiError, GitStatus, ThreadId } from "../api/generated";
import { forgetKept, keep, keptAt, useKept } from "../parts/drafts/kept";
import { readStatus, statusOf, useStatus } from "./status";
import { useSteps } from "./steps";

/** A commit has a place of its own, so that a fetch does not take away what a hook has said. */
export type Refused = "commit" | "step";

export interface Failure {
  error: ApiError;
  /** A sentence to follow the message. */
  remark?: string;
  /** How many files had conflict markers. */
  marked?: number;
  /** What may have stood in its way. Once one of these has gone, so has the refusal. */
  obstacles: string[];
}

const keyOf = (threadId: ThreadId, refused: Refused) => `${threadId} refused ${refused}`;

export async function noteFailure(threadId: ThreadId, refused: Refused, facts: Omit<Failure, "obstacles">) {
  const key = keyOf(threadId, refused);
  const isBehindAStep = facts.error.data.code === "folderBusy" && useSteps.getState()[threadId];
  const failure: Failure = { ...facts, obstacles: isBehindAStep ? ["step"] : [] };
  keep(key, failure);
  await readStatus(threadId);
  const status = statusOf(threadId);
  if (status && !isBehindAStep && keptAt(key) === failure)
    keep(key, { ...failure, obstacles: obstaclesIn(status, refused, facts.error) });
}

export function dismissFailure(threadId: ThreadId, refused: Refused) {
  forgetKept(keyOf(threadId, refused));
}

export function useFailure(threadId: ThreadId, refused: Refused): Failure | undefined {
  const [failure, , forget] = useKept<Failure | undefined>(keyOf(threadId, refused), undefined);
  const [status, hasStep] = [useStatus(threadId), useSteps((all) => all[threadId] !== undefined)];
  const standing = failure && status && [...obstaclesIn(status, refused, failure.error), hasStep && "step"];
  const isOver = Boolean(standing && failure.obstacles.some((obstacle) => !standing.includes(obstacle)));
  useEffect(() => {
    if (isOver) forget();
  }, [isOver, forget]);
  return isOver ? undefined : failure;
}

function obstaclesIn({ operation, branch, remote, unpushed }: GitStatus, refused: Refused, error: ApiError): string[] {
  if (refused === "commit") return operation ? [operation] : [];
  const isRejected = error.data.code === "pushRejected";
  return [
    operation,
    !branch && "no branch",
    branch && !remote && "no remote",
    // A pull changes the count.
    isRejected && `${branch} with ${unpushed} to push`,
  ].filter((obstacle) => typeof obstacle === "string");
}
