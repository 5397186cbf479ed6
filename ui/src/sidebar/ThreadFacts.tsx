import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { AGENTS } from "../parts/agents/kinds";
import { type AttemptThread, modelOfAttempt } from "../parts/threads/attempts";
import { ComputerMark, PlaceMarks, RunningMark } from "./marks";
import styles from "./Sidebar.module.css";

const SHORT_NUMBER = new Intl.NumberFormat("en", { notation: "compact" });

interface Props {
  thread: ThreadSummary;
  /** In a group of attempts the first line names the agent, and this one the model. */
  member?: AttemptThread;
  connected: boolean;
}

/** A row's second line: who works where, and how much has changed. */
export function ThreadFacts({ thread, member, connected }: Props) {
  const { added, removed } = thread.lines;
  const branch = thread.branch ?? thread.worktree?.branch;
  // "Claude Code" would leave the branch no room.
  const agent = AGENTS[thread.agent].name.split(" ")[0];
  return (
    <span className={styles.facts}>
      <span className="one-line" title={branch}>
        {member ? (modelOfAttempt(member) ?? branch) : agent}
        {branch && !member && (
          <>
            {" · "}
            <bdi>{branch}</bdi>
          </>
        )}
      </span>{" "}
      <PlaceMarks thread={thread} />
      <RunningMark threadId={thread.id} />
      <ComputerMark computer={computerOf(thread.id)} connected={connected} />
      {added + removed > 0 && (
        <span className={styles.lines} title="Lines that its turns added and removed">
          +{SHORT_NUMBER.format(added)} −{SHORT_NUMBER.format(removed)}
        </span>
      )}
    </span>
  );
}
