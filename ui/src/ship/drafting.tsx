// “Write it for me”. The draft goes into kept text, so it arrives even if the user has left.

import { CircleStop, Sparkles } from "lucide-react";
import { create } from "zustand";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ApiError, Draft, ThreadId, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { cancelStep, useSteps } from "./steps";

type Purpose = "commit" | "pullRequest";

interface Drafting {
  purpose: Purpose;
  busy?: boolean;
  error?: ApiError;
}

const useAll = create<Record<ThreadId, Drafting | undefined>>(() => ({}));

export function useDrafting(threadId: ThreadId, purpose: Purpose): Omit<Drafting, "purpose"> {
  const drafting = useAll((all) => all[threadId]);
  return drafting?.purpose === purpose ? drafting : {};
}

/** Drops the draft that is being written, and why the last one failed. */
export function forgetDrafting(threadId: ThreadId) {
  useAll.setState({ [threadId]: undefined });
}

/** What was typed stays, above the draft. Only an earlier draft that was left as it came is replaced. */
export function withDraft(text: string, draft: string, earlier = ""): string {
  const typed = earlier && text.endsWith(earlier) ? text.slice(0, -earlier.length) : text;
  return [typed.trimEnd(), draft].filter(Boolean).join("\n\n");
}

interface Props {
  thread: ThreadSummary;
  /** The files of a commit. Absent for a pull request. */
  paths?: string[];
  disabled?: boolean;
  onDraft: (draft: Draft) => void;
}

export function WriteItForMe({ thread, paths, disabled, onDraft }: Props) {
  const [threadId, purpose] = [thread.id, paths ? "commit" : "pullRequest"] as const;
  const { busy } = useDrafting(threadId, purpose);
  const isOtherBusy = useAll((all) => Boolean(all[threadId]?.busy)) && !busy;
  if (AGENTS[thread.agent].runsScripts) return null;

  async function write() {
    const own: Drafting = { purpose, busy: true };
    const isWanted = () => useAll.getState()[threadId] === own;
    useAll.setState({ [threadId]: own });
    try {
      const draft = await call("git/draft", { threadId, paths });
      if (!isWanted()) return;
      onDraft(draft);
      forgetDrafting(threadId);
    } catch (thrown) {
      if (isWanted()) useAll.setState({ [threadId]: { purpose, error: toApiError(thrown) } });
    }
  }

  function stop() {
    forgetDrafting(threadId);
    // The same call would stop a push that is under way.
    if (!useSteps.getState()[threadId]) cancelStep(threadId);
  }

  return (
    <Needs computer={computerOf(threadId)} call="git/draft">
      <Button
        small={purpose === "commit"}
        look="quiet"
        icon={busy ? CircleStop : Sparkles}
        busy={busy}
        disabled={!busy && (disabled || isOtherBusy)}
        title={busy ? undefined : "A copy of this conversation writes it. What you have typed stays."}
        onClick={busy ? stop : write}
      >
        {busy ? "Stop writing" : "Write it for me"}
      </Button>
    </Needs>
  );
}
