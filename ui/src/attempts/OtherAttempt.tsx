import { CircleStop } from "lucide-react";
import { call } from "../api/calls";
import type { ApiError } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Check } from "../parts/components/Check";
import { PathList } from "../parts/components/PathList";
import { useProcesses } from "../parts/processes/store";
import { Refusal } from "../parts/refusals/Refusal";
import { type AttemptThread, modelOfAttempt, nameOfAttempt } from "../parts/threads/attempts";
import { LeftRunning } from "../parts/threads/deleting";
import styles from "./OtherAttempt.module.css";
import type { Finding, Loss } from "./useLosses";

interface Props {
  thread: AttemptThread;
  /** Absent until it has been looked over. */
  finding: Finding | undefined;
  /** Why it was not deleted. */
  refusal: ApiError | undefined;
  chosen: boolean;
  locked: boolean;
  onChoose: (chosen: boolean) => void;
  onRetry: () => void;
}

/** One of the attempts that were not kept: whether it is deleted, and what goes with it. */
export function OtherAttempt({ thread, finding, refusal, chosen, locked, onChoose, onRetry }: Props) {
  const processes = useProcesses(thread.id);
  const stopping = useAction();
  const { loss, error } = finding ?? {};
  const name = [`Attempt ${nameOfAttempt(thread)}`, modelOfAttempt(thread)].filter(Boolean).join(" · ");
  const stop = (
    <Button
      small
      icon={CircleStop}
      busy={stopping.busy}
      onClick={() => stopping.run(() => call("turn/stop", { threadId: thread.id }))}
    >
      Stop attempt {thread.attempt.number}
    </Button>
  );
  return (
    <div>
      <Check
        type="checkbox"
        label={name}
        description={chosen ? loss && `${loss.note} ${describeWorktree(loss)}` : "It stays as it is."}
        checked={chosen}
        disabled={locked}
        onChange={({ target }) => onChoose(target.checked)}
      />
      {chosen && (
        <div className={styles.details}>
          {thread.working && (
            <Callout tone="warning" actions={stop}>
              It has not finished. Stop it before it can be deleted.
            </Callout>
          )}
          <LeftRunning processes={processes} />
          {loss && loss.unsaved.length > 0 && (
            <div>
              <p className={styles.unsaved}>This exists only in its worktree:</p>
              <PathList rows={loss.unsaved.map((path) => ({ path }))} />
            </div>
          )}
          {error && <Refusal error={error} onRetry={onRetry} />}
          {stopping.error && <Refusal error={stopping.error} />}
          {refusal && <Refusal error={refusal} />}
        </div>
      )}
    </div>
  );
}

function describeWorktree({ state, removeWorktree, unsaved }: Loss): string {
  if (!state) return "";
  const { worktree, others } = state;
  if (removeWorktree) {
    const holds = unsaved.length === 0 ? " It holds nothing unsaved." : "";
    return `Its worktree is removed. The branch ${worktree.branch} is deleted too, if it is merged.${holds}`;
  }
  return others.length > 0
    ? `Its worktree stays for ${others.map(({ title }) => `“${title}”`).join(", ")}.`
    : `Its worktree is not at ${worktree.root}, and is left alone.`;
}
