import type { Bisect, BisectState, HistoryTurn, ThreadSummary } from "../api/generated";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { handToComposer } from "../parts/drafts/handToComposer";
import { handOver } from "../parts/overlays/dialogs";
import { showRestore } from "../rewind/RestoreDialog";
import { showRewind } from "../rewind/RewindDialog";
import { openTakeBack, TAKE_BACK, TAKE_BACK_CHANGES } from "../rewind/takeBack";
import styles from "./bisect.module.css";
import { promptFor } from "./prompt";
import { type WayBack, wayBackBefore } from "./wayBack";

interface Props {
  thread: ThreadSummary;
  bisect: Bisect;
  culprit: BisectState;
  /** The culprit's, for the dialog that takes it back. */
  name: string;
  turns?: HistoryTurn[];
  /** The files that it changed. */
  paths: string[];
  onLeave: (next: () => void) => void;
}

/** What can be done about the change that broke the command. */
export function Remedies({ thread, bisect, culprit, name, turns, paths, onLeave }: Props) {
  const { stateId, span } = culprit;
  const change = stateId ? { stateId } : span && { span };
  const way = turns && wayBackBefore(culprit, bisect.states, turns);
  const tell = () => handToComposer(thread.id, promptFor(bisect.command, culprit, paths, bisect.result?.trial ?? null));
  return (
    <div className={styles.remedies}>
      {change && (
        <Button small look="primary" onClick={() => handOver(() => openTakeBack(thread.id, change, name))}>
          {stateId ? TAKE_BACK : TAKE_BACK_CHANGES}
        </Button>
      )}
      {way && (
        <Button small onClick={() => handOver(() => offer(thread, way))}>
          {stateId ? "Rewind to before it" : "Rewind to before them"}
        </Button>
      )}
      {!AGENTS[thread.agent].runsScripts && (
        <Button small onClick={() => onLeave(tell)}>
          Tell the agent
        </Button>
      )}
    </div>
  );
}

function offer(thread: ThreadSummary, way: WayBack) {
  switch (way.type) {
    case "beforePrompt":
      return showRewind(thread, way.turnId, "goBack", "both");
    case "toReply":
      return showRewind(thread, way.turnId, undefined, "both");
    case "toStep":
      return showRestore(thread, { id: way.stateId, label: `To just after the earlier step “${way.label}”` });
    case "discard":
      return showRestore(thread);
  }
}
