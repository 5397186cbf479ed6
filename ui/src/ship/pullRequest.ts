// The pull request of each thread's branch. Reading it asks the forge, so that is done sparingly.

import { useEffect } from "react";
import { create } from "zustand";
import { openLink } from "../api/backend";
import { call } from "../api/calls";
import type { FeedbackKind, GitStatus, PullRequest, ThreadId } from "../api/generated";
import { handToComposer } from "../parts/drafts/handToComposer";
import { showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { statusOf, useStatus } from "./status";

const READ_EVERY_MS = 60_000;
const NOTHING_TO_HAND = { checks: "No check has failed.", comments: "The pull request has no review comments." };

interface Known {
  branch: string;
  askedAt: number;
  request?: PullRequest | null;
}

const useKnown = create<Record<ThreadId, Known | undefined>>(() => ({}));

export function usePullRequest(threadId: ThreadId): PullRequest | undefined {
  const [known, status] = [useKnown((all) => all[threadId]), useStatus(threadId)];
  return (known?.branch === status?.branch && known?.request) || undefined;
}

/** A forge that does not answer leaves what was known. The dialog is where its words are shown. */
export async function readPullRequest(threadId: ThreadId, unlessWithinMs = 0) {
  const [branch, last] = [pushedBranch(statusOf(threadId)), useKnown.getState()[threadId]];
  const known = last?.branch === branch ? last : undefined;
  if (!branch || (known && Date.now() - known.askedAt < unlessWithinMs)) return;
  const asked = { ...known, branch, askedAt: Date.now() };
  useKnown.setState({ [threadId]: asked });
  const state = await call("pullRequest/read", { threadId }).catch(() => undefined);
  if (state && !state.problem && useKnown.getState()[threadId] === asked)
    useKnown.setState({ [threadId]: { ...asked, request: state.pullRequest } });
}

export function usePullRequestWatch(threadId: ThreadId) {
  const branch = pushedBranch(useStatus(threadId));
  useEffect(() => {
    if (!branch) return;
    const read = () => readPullRequest(threadId, READ_EVERY_MS);
    const looking = setInterval(() => document.hasFocus() && read(), READ_EVERY_MS / 4);
    window.addEventListener("focus", read);
    read();
    return () => {
      clearInterval(looking);
      window.removeEventListener("focus", read);
    };
  }, [threadId, branch]);
}

export function openInBrowser(url: string) {
  return attempt("Could not open the pull request", () => openLink(url));
}

export function handOverFeedback(threadId: ThreadId, about: FeedbackKind) {
  return attempt("Could not read the pull request", async () => {
    const { prompt } = await call("pullRequest/feedback", { threadId, about });
    if (prompt) handToComposer(threadId, prompt);
    else showToast({ text: NOTHING_TO_HAND[about], plain: true });
  });
}

function pushedBranch(status: GitStatus | undefined): string | undefined {
  if (!status?.branch || !status.remote || status.isDefaultBranch) return undefined;
  return status.upstream || status.next === "pullRequest" ? status.branch : undefined;
}
