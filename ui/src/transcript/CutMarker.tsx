import { GitFork, ListRestart, Scissors } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../api/calls";
import type { Cut, ThreadId, Turn, TurnId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { Button } from "../parts/components/Button";
import { Fold } from "../parts/components/Fold";
import { Needs } from "../parts/computers/Needs";
import { count } from "../parts/lib/format";
import { attempt } from "../parts/refusals/attempt";
import { Refusal } from "../parts/refusals/Refusal";
import { selectNewThread } from "../parts/threads/store";
import { showBringBack } from "../rewind/BringBackDialog";
import styles from "./TurnView.module.css";

const PAGE_TURNS = 10;
const FATES: Record<Cut["cause"], string> = {
  rewind: "rewound",
  summary: "summarized",
  clear: "cleared",
  restore: "left",
};

export interface ShownCut extends Omit<Cut, "afterTurnId" | "isNext"> {
  /** Whether these are the turns that Bring back turns returns. */
  isNewest: boolean;
}

interface Props {
  threadId: ThreadId;
  cut: ShownCut;
  /** Without it there is only the reading, as while the thread works. */
  canAct: boolean;
  drawTurn: (turn: Turn) => ReactNode;
}

/** Stands where turns left the conversation. They can be read here, and brought back. */
export function CutMarker({ threadId, cut: { cause, lastTurnId, turns, isNewest }, canAct, drawTurn }: Props) {
  if (!lastTurnId) return null;
  const fork = () =>
    attempt("Could not open the turns", async () =>
      selectNewThread((await call("thread/fork", { threadId, turnId: lastTurnId })).id),
    );
  const summary = (
    <>
      <Scissors />
      {count(turns, "turn")} {FATES[cause]}
    </>
  );
  return (
    <div className={styles.cut}>
      {canAct &&
        (isNewest ? (
          <Needs computer={computerOf(threadId)} call="rewind/bringBack">
            <Button look="link" small icon={ListRestart} onClick={() => showBringBack(threadId)}>
              Bring back turns
            </Button>
          </Needs>
        ) : (
          <Needs computer={computerOf(threadId)} call="thread/fork">
            <Button look="link" small icon={GitFork} onClick={fork}>
              Open as a fork
            </Button>
          </Needs>
        ))}
      <Fold summary={summary}>
        <CutTurns threadId={threadId} lastTurnId={lastTurnId} turns={turns} drawTurn={drawTurn} />
      </Fold>
    </div>
  );
}

function CutTurns({
  threadId,
  lastTurnId,
  turns,
  drawTurn,
}: Pick<Props, "threadId" | "drawTurn"> & { lastTurnId: TurnId; turns: number }) {
  const { latest, error, reload } = useCall("thread/read", {
    threadId,
    lastTurnId,
    limit: Math.min(PAGE_TURNS, turns),
  });
  const [earlier, setEarlier] = useState<Turn[]>([]);
  const paging = useAction();
  const shown = [...earlier, ...(latest?.turns ?? [])];
  const left = turns - shown.length;

  async function readEarlier() {
    // `beforeTurnId` takes no cut turn, so the page ends with one that is shown already.
    const limit = Math.min(2 * PAGE_TURNS, left) + 1;
    const page = await call("thread/read", { threadId, lastTurnId: shown[0]?.id, limit });
    setEarlier([...page.turns.slice(0, -1), ...earlier]);
  }

  return (
    <div className={styles.cutTurns}>
      {error && <Refusal error={error} onRetry={reload} />}
      {paging.error && <Refusal error={paging.error} />}
      {latest && left > 0 && (
        <Button look="quiet" small busy={paging.busy} onClick={() => paging.run(readEarlier)}>
          Show earlier turns ({left} left)
        </Button>
      )}
      {shown.map(drawTurn)}
    </div>
  );
}
