// The end of a step whose answer was lost with the window or the link.

import type { EndedStep, GitStatus, StepKind, ThreadId } from "../api/generated";
import { count } from "../parts/lib/format";
import { useThreads } from "../parts/threads/store";
import { forgetCommittedMessage } from "./committing";
import { dismissFailure } from "./failures";
import { tell, tellFailure } from "./run";
import { readStatus, statusOf } from "./status";
import { pushOutcome, updateOutcome } from "./words";

const UNKNOWN = "Git was running when the link ended, and its result is not known. Check the branch.";

export async function tellMissedOutcome(threadId: ThreadId) {
  await readStatus(threadId);
  const status = statusOf(threadId);
  if (!status) return;
  const thread = useThreads.getState().threads?.find(({ id }) => id === threadId) ?? { id: threadId };
  // The host is an older one, or has been restarted.
  if (!status.lastStep) return tell(thread, { text: UNKNOWN, plain: true });

  const { kind, outcome } = status.lastStep;
  const refused = kind === "commit" ? "commit" : "step";
  dismissFailure(threadId, refused);
  if (outcome.type === "refused") return tellFailure(thread, refused, { error: outcome.error });
  if (outcome.type === "committed") forgetCommittedMessage(threadId);
  tell(thread, { text: wordsFor(status.lastStep, status), plain: status.conflicts > 0 });
}

function wordsFor({ kind, outcome }: EndedStep, { branch }: GitStatus): string {
  if (outcome.type === "pushed") return pushOutcome(outcome.result);
  if (outcome.type === "updated") return updateOutcome(outcome.result);
  if (outcome.type === "committed")
    return `Committed ${count(outcome.result.files, "file")} as ${outcome.result.commit}.`;
  const words: Partial<Record<StepKind, string>> = {
    fetch: "Fetched.",
    abort: "Aborted. The Time Machine has the folder as it was just before.",
    pullRequest: "Opened the pull request.",
  };
  return words[kind] ?? `Switched to ${branch}.`;
}
