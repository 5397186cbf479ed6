import { CircleStop, Play, Unplug } from "lucide-react";
import { useEffect, useState } from "react";
import { useIsConnected } from "../api/computers";
import type { ThreadId, Turn } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { HAND_OVER } from "../fork/HandOverDialog";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Waiting } from "../parts/components/Spinner";
import { Needs } from "../parts/computers/Needs";
import { sendPrompt } from "../parts/drafts/send";
import { focusComposer } from "../parts/lib/focus";
import { formatDuration } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { Refusal } from "../parts/refusals/Refusal";
import { ERROR_PART } from "./found";
import { Remark } from "./Remark";
import { isWaiting } from "./steps/rows";
import styles from "./TurnView.module.css";

const GO_ON = "You were interrupted. Check how far you got, and continue.";

interface Props {
  threadId: ThreadId;
  turn: Turn;
  script: boolean;
  /** Whether the next prompt would follow it. */
  canContinue: boolean;
  onHandOver?: () => void;
}

/** That a turn still runs, or how it ended if its reply does not say. */
export function Outcome({ threadId, turn, script, canContinue, onHandOver }: Props) {
  const computer = computerOf(threadId);
  const connected = useIsConnected(computer);
  switch (turn.status) {
    case "running":
      if (!connected) return <Remark icon={Unplug}>This turn was under way when the window last heard of it.</Remark>;
      if (turn.items.some(isWaiting)) return null;
      return (
        <div className={styles.outcome}>
          <Waiting>Working…</Waiting>
          <Elapsed since={turn.startedAt} />
        </div>
      );
    case "completed": {
      const silent = turn.items.every(({ content }) => content.type === "output" && content.text === "");
      return silent ? <p className={styles.silent}>{script ? "No output" : "No reply"}</p> : null;
    }
    case "stopped":
      return (
        <div className={styles.outcome}>
          <Remark icon={CircleStop} part={turn.error ? ERROR_PART : undefined}>
            {turn.error ? sentence(`Stopped: ${turn.error}`) : "Stopped"}
          </Remark>
          {canContinue && <Continue threadId={threadId} turn={turn} script={script} />}
        </div>
      );
    case "failed": {
      const handOver = turn.failedOnLimit && onHandOver && (
        <Needs computer={computer} call="thread/fork">
          <Button small onClick={onHandOver}>
            {HAND_OVER}
          </Button>
        </Needs>
      );
      return (
        <Callout tone="error" stacked={Boolean(handOver)} actions={handOver}>
          <p data-part={ERROR_PART}>{sentence(turn.error ?? "the turn failed")}</p>
        </Callout>
      );
    }
  }
}

/** Apart from the status, which a screen reader would otherwise say every second. */
function Elapsed({ since }: { since: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now - since >= 1000 && <span role="timer">{formatDuration(now - since)}</span>;
}

/** A script cannot go on where it stopped, and only one that the user typed may run again. */
function Continue({ threadId, turn, script }: Pick<Props, "threadId" | "turn" | "script">) {
  const { run, busy, error } = useAction();
  const isUsers = turn.startedBy === "user";
  if (script && !isUsers) return null;
  // An agent that had not begun may never have got the prompt.
  const repeats = script || (isUsers && turn.items.every(({ content }) => content.type === "notice"));

  function send() {
    focusComposer();
    return repeats ? sendPrompt(threadId, turn.prompt, turn.images) : sendPrompt(threadId, GO_ON);
  }

  const does = script ? "Runs the script from its start" : repeats ? "Sends the prompt again" : `Sends “${GO_ON}”`;
  return (
    <>
      <Button small icon={Play} busy={busy} title={does} onClick={() => run(send)}>
        {script ? "Run again" : "Continue"}
      </Button>
      {error && <Refusal error={error} />}
    </>
  );
}
