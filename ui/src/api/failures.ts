// Which call an error came from, so that what is said of it can follow the link.

import type { ComputerId } from "./backend";
import { nameOf, useConnection } from "./computers";
import { isLinkError, isLinkLost } from "./errors";
import type { ApiError } from "./generated";
import { EFFECTS, type Method } from "./methods";

interface Origin {
  computer: ComputerId;
  /** When the call was made. */
  connection: number | undefined;
  method: Method;
}

const origins = new WeakMap<ApiError, Origin & { unanswered: boolean }>();

/** What a call throws. A failure of the link is told in the past tense, which stays true once the link is back. */
export function failureOf(error: ApiError, origin: Origin): ApiError {
  const failure = isLinkError(error) ? inOwnWords(error, origin) : error;
  origins.set(failure, { ...origin, unanswered: isLinkLost(error) });
  return failure;
}

function inOwnWords(error: ApiError, { computer, method }: Origin): ApiError {
  const link = `The link to ${nameOf(computer)}`;
  if (!isLinkLost(error)) return { ...error, message: `${link} was down, so nothing was done.` };
  const doubt = EFFECTS[method] === "reads" ? "" : ", so this may or may not have happened";
  const code = EFFECTS[method] === "acts" ? "linkLost" : "unreachable";
  return { ...error, message: `${link} dropped before the answer came${doubt}.`, data: { ...error.data, code } };
}

/** Unlike `isLinkLost`, also for a change that is safe to make again. */
export function mayHaveHappened(error: ApiError): boolean {
  const origin = origins.get(error);
  return origin ? origin.unanswered && EFFECTS[origin.method] !== "reads" : isLinkLost(error);
}

/** What has become of the link since the call was made. */
export function useLinkSince(error: ApiError | undefined): "same" | "down" | "back" {
  const origin = error && origins.get(error);
  const connection = useConnection(origin?.computer);
  if (!origin) return "same";
  if (connection === undefined) return "down";
  return connection === origin.connection ? "same" : "back";
}

/** A read that a stopping host cut short. The link's notice says why, and it is read again once the link is back. */
export function useWentWithHost(error: ApiError | undefined): boolean {
  const since = useLinkSince(error);
  const origin = error?.data.code === "stopped" ? origins.get(error) : undefined;
  return origin !== undefined && EFFECTS[origin.method] === "reads" && since !== "same";
}
