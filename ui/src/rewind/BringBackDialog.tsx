import type { ThreadId } from "../api/generated";
import { useCall } from "../api/useCall";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { selectNewThread } from "../parts/threads/store";
import { RETURNING } from "./directions";
import { PlanDialog } from "./PlanDialog";
import { countMoved } from "./plan";
import { EditsAtRisk } from "./undo";
import { usePlan } from "./usePlan";

/** Offers to reverse the thread's newest rewind, summary or clearing. */
export function showBringBack(threadId: ThreadId) {
  showDialog((close) => <BringBackDialog threadId={threadId} onClose={close} />);
}

function BringBackDialog({ threadId, onClose }: DialogProps & { threadId: ThreadId }) {
  const thread = useCall("thread/read", { threadId, limit: 1 });
  const planning = usePlan(
    "rewind/previewBringBack",
    { threadId },
    {
      done: "brought back",
      cutsBefore: ({ asFork }) => (asFork ? undefined : thread.result?.cuts),
      onApplied(applied) {
        onClose();
        selectNewThread(applied.threadId ?? threadId);
        const files = countMoved(applied);
        showToast({
          text: applied.asFork
            ? "The turns are open as a fork."
            : `The turns are back${files ? `, with ${files}` : ""}.`,
        });
      },
    },
  );
  const { plan } = planning;
  return (
    <PlanDialog
      title="Bring back turns"
      label={plan?.asFork ? "Open as a fork" : "Bring back"}
      planning={planning}
      direction={RETURNING}
      note={plan?.note}
      onClose={onClose}
    >
      <EditsAtRisk plan={plan} />
    </PlanDialog>
  );
}
