// Each thread's latest bisect. It is the host's: the page only reads it, so it outlasts the window and the link.

import { useEffect } from "react";
import { create } from "zustand";
import { call } from "../api/calls";
import { coalesce } from "../api/coalesce";
import { findComputer, hasCall } from "../api/computers";
import { isLinkLost, toApiError } from "../api/errors";
import type { ApiError, Bisect, ThreadId, TrialParams } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useNotification, useReconnect } from "../api/useNotification";
import { showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { isUnderWay } from "./states";

export interface Known {
  /** Absent until it has been read, and null if there is none. */
  bisect?: Bisect | null;
  /** One has been asked for, and is not yet known to have begun. Meanwhile `bisect` is the one before. */
  starting?: boolean;
  /** Why the one that was asked for did not begin. */
  refusal?: ApiError;
}

const NOTHING: Known = {};

const useKnown = create<Record<ThreadId, Known | undefined>>(() => ({}));
const readers = new Map<ThreadId, () => Promise<void>>();

/** Kept current while the component is shown. */
export function useBisect(threadId: ThreadId): Known {
  useEffect(() => void read(threadId), [threadId]);
  useReconnect(computerOf(threadId), () => read(threadId));
  useNotification(
    ({ method, params }) => method === "bisect/changed" && params.threadId === threadId && read(threadId),
  );
  return useKnown((all) => all[threadId]) ?? NOTHING;
}

export async function startBisect(params: TrialParams) {
  const { threadId } = params;
  if (knownOf(threadId).starting) return;
  change(threadId, { starting: true, refusal: undefined });
  const error = await call("history/bisect", params).then(() => undefined, toApiError);
  // It may have ended before any read saw it begin.
  await read(threadId);
  const { starting, bisect } = knownOf(threadId);
  if (!starting) return;
  const isNews = error && !isLinkLost(error) && error.data.code !== "stopped" && error.message !== bisect?.error;
  change(threadId, { starting: false, refusal: isNews ? error : undefined });
}

export function stopBisect(threadId: ThreadId) {
  attempt("Could not stop the search", () => call("bisect/stop", { threadId }));
}

export function dismissBisect(threadId: ThreadId) {
  change(threadId, { refusal: undefined });
  if (!knownOf(threadId).bisect) return;
  attempt("Could not dismiss the search", () => call("bisect/dismiss", { threadId }).then(() => read(threadId)));
}

/** It never rejects. What was last read stays, and the link's own notice says why. */
function read(threadId: ThreadId): Promise<void> {
  const reader = readers.get(threadId) ?? coalesce(() => readOnce(threadId).catch(console.warn));
  readers.set(threadId, reader);
  return reader();
}

async function readOnce(threadId: ThreadId) {
  if (!hasCall(findComputer(computerOf(threadId)), "bisect/read")) return;
  const latest = await call("bisect/read", { threadId }).catch((thrown) => {
    // Its thread has been deleted, which ends the search.
    if (toApiError(thrown).data.code !== "notFound") throw thrown;
  });
  if (!latest) return change(threadId, { bisect: null, starting: false });
  const { bisect } = latest;
  if (!bisect && isUnderWay(knownOf(threadId).bisect)) {
    showToast({ text: "The search for the step that broke it is gone, as after a restart of the host.", plain: true });
  }
  change(threadId, isUnderWay(bisect) ? { bisect, starting: false, refusal: undefined } : { bisect });
}

function knownOf(threadId: ThreadId): Known {
  return useKnown.getState()[threadId] ?? NOTHING;
}

function change(threadId: ThreadId, changes: Known) {
  useKnown.setState({ [threadId]: { ...knownOf(threadId), ...changes } });
}
