import { useState } from "react";
import { call } from "../api/backend";
import type { ApiError, ErrorCode, Plan, Thread, ThreadSummary, Turn, TurnId } from "../api/generated";
import { Button } from "../components/Button";
import { Callout } from "../components/Callout";
import { Waiting } from "../components/Spinner";
import { returnToDraft } from "../composer/drafts";
import { count } from "../lib/format";
import { useElapsed } from "../lib/useElapsed";
import { Dialog } from "../overlays/Dialog";
import { type DialogProps, showDialog } from "../overlays/dialogs";
import { showToast } from "../overlays/toast";
import { attempt } from "../refusals/attempt";
import { Refusal } from "../refusals/Refusal";
import { Effects } from "./Effects";
import { Scopes } from "./Scopes";
import { undoRewind } from "./undo";
import { useRewind } from "./useRewind";

/** Too short to notice, and usually enough for the dialog to open whole, its warning included. */
const GRACE_MS = 150;
/** These stop the files from going back, and leave the conversation free to. */
const FILES_REFUSED: ErrorCode[] = ["sharedFolder", "noCheckpoint"];

/** Offers to go back to the turn's reply, or with `before` to just before its prompt, which returns to the composer. */
export function showRewind({ id: threadId }: ThreadSummary, turnId: TurnId, { before }: { before?: boolean } = {}) {
  attempt("Could not rewind", async () => {
    const thread = await call("thread/read", { threadId, lastTurnId: turnId, limit: 1 });
    const [turn] = thread.turns;
    if (turn) showDialog((close) => <RewindDialog thread={thread} turn={turn} before={before} onClose={close} />);
  });
}

export function RewindDialog({
  thread,
  turn,
  before,
  onClose,
}: DialogProps & { thread: Thread; turn: Turn; before?: boolean }) {
  const rewind = useRewind(thread.id, turn.id, before, (applied) => {
    if (applied.prompt) returnToDraft(thread.id, applied.prompt);
    onClose();
    announce(thread, turn, applied);
  });
  const { plan, latest, refusal, notice } = rewind;
  const slow = useElapsed(GRACE_MS);
  // The refusal that the user took the way out of, which still says why the files stay.
  const [sidestepped, setSidestepped] = useState<ApiError>();
  if (!latest && !refusal && !sidestepped && !slow) return null;

  function cutOnlyTheConversation() {
    setSidestepped(refusal);
    rewind.choose("conversation");
  }

  return (
    <Dialog
      title={`Rewind to turn ${turn.number}`}
      subtitle={turn.prompt}
      size="large"
      steady
      locked={rewind.applying}
      confirm={{ label: "Rewind", run: rewind.confirm, busy: rewind.busy, disabled: !rewind.canConfirm }}
      onClose={onClose}
    >
      {latest && <Scopes plan={latest} scope={rewind.scope} onChoose={rewind.choose} />}
      {sidestepped && !latest?.warnings.length && <Callout tone="warning">{sidestepped.message}</Callout>}
      {latest?.warnings.map(({ message }) => (
        <Callout key={message} tone="warning" urgent>
          {message}
        </Callout>
      ))}
      {notice && (
        <Callout tone="info" urgent>
          {notice}
        </Callout>
      )}
      {refusal &&
        (FILES_REFUSED.includes(refusal.data.code) ? (
          <Refusal
            error={refusal}
            wayOut={
              <Button small onClick={cutOnlyTheConversation}>
                Cut only the conversation
              </Button>
            }
          />
        ) : (
          <Refusal error={refusal} onRetry={rewind.retry} onStopped={rewind.retry} />
        ))}
      {!plan && !refusal && (
        <Waiting>{rewind.busy ? "Rewinding as soon as the plan is ready…" : "Working out what will happen…"}</Waiting>
      )}
      {plan && (
        <>
          <p role="status">{plan.note}</p>
          <Effects
            {...plan}
            leaving={thread.turns.filter(({ number }) => number > turn.number).slice(0, plan.turnsCut)}
          />
        </>
      )}
    </Dialog>
  );
}

function announce(thread: Thread, turn: Turn, { files, folders }: Plan) {
  const done = `Rewound to turn ${turn.number}.`;
  if (files.length + folders.length === 0) return showToast({ text: `${done} No file changed.` });
  const moved = files.length > 0 ? count(files.length, "file") : count(folders.length, "folder");
  showToast({
    text: `${done} ${moved} went back.`,
    action: { label: "Undo rewind", run: () => undoRewind(thread.id) },
  });
}
