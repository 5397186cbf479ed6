import { useRef } from "react";
import { useIsConnected } from "../api/computers";
import type { ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { DraftBox } from "../new-thread/DraftBox";
import styles from "../new-thread/NewThread.module.css";
import { Obstacles } from "../new-thread/Obstacles";
import { useWays, whyNoAttempts } from "../new-thread/useWays";
import { WayRows } from "../new-thread/WayRows";
import { useAgents } from "../parts/agents/store";
import { attemptsDraftOf } from "../parts/drafts/store";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { StopCall } from "../parts/refusals/StopCall";
import { placeOfThread } from "../parts/threads/place";
import { useBases } from "../project/newWorktree";
import { type ForkPoint, NO_CHECKPOINT } from "./ForkDialog";

export function showTry(thread: ThreadSummary, turn: ForkPoint) {
  showDialog((close) => <TryDialog thread={thread} turn={turn} onClose={close} />);
}

/** Two to four forks from one reply, which are all sent the same next prompt. */
function TryDialog({ thread, turn, onClose }: DialogProps & { thread: ThreadSummary; turn: ForkPoint }) {
  const place = placeOfThread(thread);
  const { computer } = place;
  const connected = useIsConnected(computer);
  const list = useAgents(computer);
  const agents = list.agents ?? [];
  const draftId = attemptsDraftOf(thread.id);
  const ways = useWays({ place, draftId, agents, lead: list.agents && thread.agent });
  const unavailable = whyNoAttempts(useBases(place)) ?? (turn.after ? undefined : NO_CHECKPOINT);
  const canStart = ways.canStart && connected && !unavailable;
  const isRetold = ways.rows.some(({ agent, settings }) => settings && agent !== thread.agent);
  const { run, busy, error } = useAction();
  const root = useRef<HTMLDivElement>(null);

  return (
    <Dialog
      title={`Try it several ways from turn ${turn.number}`}
      subtitle={turn.preview}
      size="large"
      locked={busy}
      onEscape={() => busy || root.current?.querySelector("[role=listbox]") || onClose()}
      aside={busy && <StopCall threadId={thread.id} />}
      confirm={{
        label: ways.label,
        run: () => canStart && run(() => ways.start({ threadId: thread.id, turnId: turn.id }, onClose)),
        busy,
        disabled: !canStart,
      }}
      onClose={onClose}
    >
      <div ref={root} className={styles.composer}>
        <DraftBox draftId={draftId} computer={computer} threadId={thread.id} label="Next prompt" {...ways.field} />
        <WayRows computer={computer} agents={agents} ways={ways} files="the files as they were at this reply" />
        <p className={styles.note}>
          Each also gets the turns up to this reply{isRetold && ", retold as text for another agent"}. This thread stays
          as it is.
        </p>
        <Obstacles computer={computer} obstacle={unavailable ?? ways.obstacle} unlisted={list.error} error={error} />
      </div>
    </Dialog>
  );
}
