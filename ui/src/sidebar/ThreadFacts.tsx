import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { AGENTS } from "../parts/agents/kinds";
import { ComputerMark, PlaceMarks, RunningMark } from "./marks";
import styles from "./Sidebar.module.css";

const SHORT_NUMBER = new Intl.NumberFormat("en", { notation: "compact" });

/** A row's second line: who works where, and how much has changed. */
export function ThreadFacts({ thread, connected }: { thread: ThreadSummary; connected: boolean }) {
  const { added, removed } = thread.lines;
  const branch = thread.branch ?? thread.worktree?.branch;
  // "Claude Code" would leave the branch no room.
  const agent = AGENTS[thread.agent].name.split(" ")[0];
  return (
    <span className={styles.facts}>
      <span className="one-line" title={branch}>
        {agent}
        {branch && (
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
