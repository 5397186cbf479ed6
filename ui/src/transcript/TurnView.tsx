import { GitFork, Pencil, RotateCw, ScrollText, Split, Undo2 } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { ThreadId, Turn } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { CopyButton } from "../parts/CopyButton";
import { Button } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { formatTime } from "../parts/lib/format";
import { TurnUsage } from "../usage/UsageLine";
import { ChangedFiles } from "./ChangedFiles";
import { CheckpointNotes } from "./CheckpointNotes";
import { durationOf } from "./duration";
import { Found, type Match, PROMPT_PART } from "./found";
import { Items } from "./Items";
import { Outcome } from "./Outcome";
import { Prompt } from "./Prompt";
import { Remark } from "./Remark";
import { hasReply, wholeReply } from "./reply";
import { Unsent } from "./requests/Unsent";
import { hasCalls, rowsOf } from "./steps/rows";
import styles from "./TurnView.module.css";

export type TurnAction = "rewind" | "edit" | "retry" | "fork" | "trySeveral" | "handOver";

interface Props {
  threadId: ThreadId;
  turn: Turn;
  /** How many turns its checkpoint problem is told for. */
  problemRun?: number;
  folder: string;
  /** Whether the prompt is a script. */
  script: boolean;
  isLatest?: boolean;
  /** Absent while the thread works, and for a turn that was cut. */
  onAct?: (action: TurnAction, turn: Turn) => void;
  /** The match that a search is at, if it is in this turn. */
  found?: Match;
  /** Further buttons. */
  children?: ReactNode;
}

export const TurnView = memo((props: Props) => {
  const { threadId, turn, problemRun = 0, folder, script, isLatest = false, onAct, found, children } = props;
  const computer = computerOf(threadId);
  const rows = rowsOf(turn.items);
  const took = durationOf(turn);
  // Only turns have times, so a fold shows one only if it holds all of the turn's calls.
  const isOneFold = rows.filter(hasCalls).length === 1;
  const hasEnded = turn.status !== "running";
  const canRepeat = turn.startedBy === "user";

  const edit = onAct && canRepeat && (
    <Needs computer={computer} call="rewind/apply">
      <Button look="quiet" small icon={Pencil} title="Go back and change it" onClick={() => onAct("edit", turn)}>
        Edit
      </Button>
    </Needs>
  );

  return (
    <article className={styles.turn} aria-label={`Turn ${turn.number}`} data-turn={turn.id}>
      <Found value={found}>
        {turn.startedBy === "summary" ? (
          <Remark icon={ScrollText} part={PROMPT_PART}>
            {turn.prompt}
          </Remark>
        ) : turn.startedBy === "agent" ? (
          <Remark part={PROMPT_PART}>The agent started this turn: {turn.prompt}</Remark>
        ) : (
          <Prompt
            computer={computer}
            text={turn.prompt}
            images={turn.images}
            from={turn}
            script={script}
            part={PROMPT_PART}
            action={canRepeat ? edit || null : undefined}
            caption={<span title={formatTime(turn.startedAt)}>Turn {turn.number}</span>}
          />
        )}
        <div className={styles.reply}>
          <Items threadId={threadId} turn={turn} rows={rows} took={isOneFold ? took : undefined} />
          {turn.items.map(
            ({ content, requestId }) =>
              requestId &&
              "state" in content &&
              content.state === "withdrawn" && <Unsent key={requestId} threadId={threadId} requestId={requestId} />,
          )}
          <Outcome
            threadId={threadId}
            turn={turn}
            script={script}
            canContinue={isLatest && Boolean(onAct)}
            onHandOver={isLatest && onAct ? () => onAct("handOver", turn) : undefined}
          />
          <CheckpointNotes turn={turn} problemRun={problemRun} />
          <Needs computer={computer} call="diff/list">
            <ChangedFiles place={{ computer, folder }} turn={turn} />
          </Needs>
          {/* The row stays while its buttons are hidden, so that starting a turn does not shift the transcript. */}
          <div className={styles.actions}>
            {onAct && (
              <>
                <Needs computer={computer} call="rewind/apply">
                  {!isLatest && (
                    <Button look="link" small icon={Undo2} onClick={() => onAct("rewind", turn)}>
                      Rewind to here
                    </Button>
                  )}
                  {canRepeat && (
                    <Button look="quiet" small icon={RotateCw} onClick={() => onAct("retry", turn)}>
                      Retry
                    </Button>
                  )}
                </Needs>
                <Needs computer={computer} call="thread/fork">
                  <Button look="quiet" small icon={GitFork} onClick={() => onAct("fork", turn)}>
                    Fork
                  </Button>
                </Needs>
                <Needs computer={computer} call="attempts/start">
                  <Button look="quiet" small icon={Split} onClick={() => onAct("trySeveral", turn)}>
                    Try several ways
                  </Button>
                </Needs>
              </>
            )}
            {hasReply(turn) && hasEnded && (
              <CopyButton label="Copy the reply" text={() => wholeReply(threadId, turn)} />
            )}
            {children}
            {took && !isOneFold && <small>Took {took}</small>}
            {turn.usage && hasEnded && <TurnUsage usage={turn.usage} />}
          </div>
        </div>
      </Found>
    </article>
  );
});
