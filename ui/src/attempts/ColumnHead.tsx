import {
  Check,
  CircleAlert,
  CirclePause,
  CircleStop,
  GitMerge,
  Hand,
  Hourglass,
  ServerOff,
  SquareArrowOutUpRight,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Attempt } from "../api/generated";
import { Button, IconButton } from "../parts/components/Button";
import { Spinner } from "../parts/components/Spinner";
import { type AttemptThread, modelOfAttempt, nameOfAttempt } from "../parts/threads/attempts";
import { useIsCurrent } from "../parts/threads/store";
import { needsUser } from "../parts/threads/waiting";
import styles from "./Compare.module.css";

interface Props {
  thread: AttemptThread;
  /** Absent until the comparison has been read. */
  attempt?: Attempt;
  keeping: boolean;
  onOpen: () => void;
  onKeep: () => void;
}

interface State {
  words: string;
  icon: ReactNode;
  tone?: "good" | "warning" | "error";
}

const AWAY: State = { words: "Not connected", icon: <ServerOff />, tone: "warning" };

/** Which attempt it is, how it stands, and what to do with it. It stays in sight while the rest scrolls. */
export function ColumnHead({ thread, attempt, keeping, onOpen, onKeep }: Props) {
  const isCurrent = useIsCurrent(thread.id);
  const { words, icon, tone } = isCurrent ? stateOf(thread, attempt) : AWAY;
  const model = modelOfAttempt(thread);
  const { number } = thread.attempt;
  return (
    <div className={styles.head} data-waits={needsUser(thread)}>
      <div className={styles.name}>
        <b className="one-line">{nameOfAttempt(thread)}</b>
        <IconButton icon={SquareArrowOutUpRight} label={`Open attempt ${number}`} onClick={onOpen} />
      </div>
      {model && (
        <p className={`${styles.quiet} one-line`} title={attempt?.usage?.models.join(", ") || model}>
          {thread.attempt.model ?? attempt?.usage?.models[0] ?? model}
        </p>
      )}
      <p className={styles.state} data-tone={tone} role="status">
        {icon}
        {words}
      </p>
      {needsUser(thread) ? (
        <Button small look={thread.setup?.state === "asks" ? "plain" : "primary"} icon={Hand} onClick={onOpen}>
          Go to attempt {number}
        </Button>
      ) : (
        <Button small icon={GitMerge} busy={keeping} disabled={!isCurrent} onClick={onKeep}>
          Keep this one
        </Button>
      )}
    </div>
  );
}

function stateOf(thread: AttemptThread, attempt: Attempt | undefined): State {
  const { setup, status, heldPrompts } = thread;
  if (setup?.state === "failed") return { words: "Its setup failed", icon: <CircleAlert />, tone: "error" };
  if (setup?.state === "asks") return { words: "Waiting for the setup", icon: <Hand />, tone: "warning" };
  if (needsUser(thread)) return { words: "Waiting for you", icon: <Hand />, tone: "warning" };
  if (setup?.state === "running") return { words: "Setting up", icon: <Wrench /> };
  if (status === "working") return { words: "Working", icon: <Spinner /> };
  if (status === "queued") return { words: "Waiting for a slot", icon: <Hourglass /> };
  if (status === "failed") return { words: "Failed", icon: <CircleAlert />, tone: "error" };
  if (heldPrompts > 0) return { words: "Its prompt is held", icon: <CirclePause />, tone: "warning" };
  if (!attempt || attempt.status === "running") return { words: "Comparing…", icon: <Spinner /> };
  if (attempt.applied) return { words: "Was applied", icon: <GitMerge />, tone: "good" };
  if (attempt.status === "completed") return { words: "Finished", icon: <Check />, tone: "good" };
  return { words: attempt.status ? "Stopped" : "Has not run", icon: <CircleStop /> };
}
