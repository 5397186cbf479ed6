import { CircleStop, ScrollText, Undo2, Unplug } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { ComputerId } from "../api/backend";
import { useIsConnected } from "../api/computers";
import type { Turn } from "../api/generated";
import { HAND_OVER } from "../fork/HandOverDialog";
import { CopyButton } from "../parts/CopyButton";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Waiting } from "../parts/components/Spinner";
import { Needs } from "../parts/computers/Needs";
import { formatTime } from "../parts/lib/format";
import { TurnUsage } from "../usage/UsageLine";
import { ChangedFiles } from "./ChangedFiles";
import { CheckpointNotes } from "./CheckpointNotes";
import { ItemView } from "./ItemView";
import { Prompt } from "./Prompt";
import { Remark } from "./Remark";
import styles from "./TurnView.module.css";

interface Props {
  turn: Turn;
  /** How many turns its checkpoint problem is told for. */
  problemRun?: number;
  computer: ComputerId;
  folder: string;
  /** Whether the prompt is a script. */
  script: boolean;
  /** Absent while the thread works, and for the latest turn. */
  onRewind?: (turn: Turn) => void;
  /** Offered if the turn failed on a limit. */
  onHandOver?: (turn: Turn) => void;
  /** Further buttons. */
  children?: ReactNode;
}

export const TurnView = memo(
  ({ turn, problemRun = 0, computer, folder, script, onRewind, onHandOver, children }: Props) => (
    <article className={styles.turn} aria-label={`Turn ${turn.number}`}>
      {turn.startedBy === "summary" ? (
        <Remark icon={ScrollText}>{turn.prompt}</Remark>
      ) : turn.startedBy === "agent" ? (
        <Remark>The agent started this turn: {turn.prompt}</Remark>
      ) : (
        <Prompt
          computer={computer}
          text={turn.prompt}
          images={turn.images}
          from={turn}
          script={script}
          caption={<span title={formatTime(turn.startedAt)}>Turn {turn.number}</span>}
        />
      )}
      <div className={styles.reply}>
        {turn.items.map((item) => (
          <ItemView
            key={item.index}
            computer={computer}
            item={item}
            streaming={turn.status === "running" && item === turn.items.at(-1)}
          />
        ))}
        <Outcome computer={computer} turn={turn} script={script} onHandOver={onHandOver} />
        <CheckpointNotes turn={turn} problemRun={problemRun} />
        <Needs computer={computer} call="diff/list">
          <ChangedFiles place={{ computer, folder }} turn={turn} />
        </Needs>
        {/* The row stays while its buttons are hidden, so that starting a turn does not shift the transcript. */}
        <div className={styles.actions}>
          {onRewind && (
            <Needs computer={computer} call="rewind/apply">
              <Button look="link" small icon={Undo2} onClick={() => onRewind(turn)}>
                Rewind to here
              </Button>
            </Needs>
          )}
          {turn.reply && turn.status !== "running" && <CopyButton label="Copy the reply" text={turn.reply} />}
          {children}
          {turn.usage && turn.status !== "running" && <TurnUsage usage={turn.usage} />}
        </div>
      </div>
    </article>
  ),
);

function Outcome({ computer, turn, script, onHandOver }: Pick<Props, "computer" | "turn" | "script" | "onHandOver">) {
  const connected = useIsConnected(computer);
  switch (turn.status) {
    case "running": {
      if (!connected) return <Remark icon={Unplug}>This turn was under way when the window last heard of it.</Remark>;
      const asking = turn.items.some(({ content }) => "state" in content && content.state === "pending");
      return asking ? null : <Waiting>Working…</Waiting>;
    }
    case "completed": {
      const silent = turn.items.every(({ content }) => content.type === "output" && content.text === "");
      return silent ? <p className={styles.silent}>{script ? "No output" : "No reply"}</p> : null;
    }
    case "stopped":
      return <Remark icon={CircleStop}>{turn.error ? `Stopped: ${turn.error}` : "Stopped"}</Remark>;
    case "failed": {
      const handOver = turn.failedOnLimit && onHandOver && (
        <Needs computer={computer} call="thread/fork">
          <Button small onClick={() => onHandOver(turn)}>
            {HAND_OVER}
          </Button>
        </Needs>
      );
      return (
        <Callout tone="error" stacked={Boolean(handOver)} actions={handOver}>
          <p>{turn.error ?? "The turn failed."}</p>
        </Callout>
      );
    }
  }
}
