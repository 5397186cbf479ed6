import { type MouseEvent, useMemo } from "react";
import { useCall } from "../api/useCall";
import { AGENTS } from "../parts/agents/kinds";
import { Waiting } from "../parts/components/Spinner";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import type { Reveal } from "../parts/threads/revealCall";
import { matchOfCall, REVEALED_CALL } from "./found";
import { TurnView } from "./TurnView";
import styles from "./TurnView.module.css";

/** What opens a pane, which the dialog would cover. */
const PANE_OPENERS = `.${styles.changed}, [data-file]`;

/** Shows a turn that has left the conversation. No marker need lead to it, as when the turns before it left too. */
export function showCutTurn(asked: Reveal) {
  showDialog((close) => <CutTurnDialog asked={asked} onClose={close} />);
}

function CutTurnDialog({ asked, onClose }: DialogProps & { asked: Reveal }) {
  const { threadId, turnId } = asked;
  const { result: thread, error, reload } = useCall("thread/read", { threadId, lastTurnId: turnId, limit: 1 });
  const turn = thread?.turns[0];
  const call = useMemo(() => matchOfCall(asked), [asked]);
  const closeForPane = ({ target }: MouseEvent) =>
    target instanceof Element && target.closest(PANE_OPENERS) && onClose();
  return (
    <Dialog
      title="This turn has left the conversation"
      subtitle="The Time Machine still has it."
      size="wide"
      closeLabel="Close"
      onClose={onClose}
    >
      {error && <Refusal error={error} onRetry={reload} />}
      {!thread && !error && <Waiting>Reading the turn…</Waiting>}
      {thread && turn && (
        <div ref={scrollToCall} className={styles.alone} onClickCapture={closeForPane}>
          <TurnView
            threadId={threadId}
            turn={turn}
            folder={thread.folder}
            script={AGENTS[thread.agent].runsScripts}
            found={call}
          />
        </div>
      )}
    </Dialog>
  );
}

function scrollToCall(turn: HTMLElement | null) {
  turn?.querySelector(REVEALED_CALL)?.scrollIntoView({ block: "nearest" });
}
