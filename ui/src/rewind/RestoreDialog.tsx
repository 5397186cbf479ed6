import { useState } from "react";
import type { ErrorCode, FilePlan, StateId, ThreadSummary } from "../api/generated";
import { Button } from "../parts/components/Button";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { PlanDialog } from "./PlanDialog";
import { countMoved } from "./plan";
import { offerUndo } from "./undo";
import { usePlan } from "./usePlan";

/** A step, a named checkpoint or a saved state. */
interface State {
  id: StateId;
  label: string;
}

export const DISCARD = "Discard changes since this reply";

/** Offers to take the files alone to `state`, or without one to discard the changes since the latest reply. */
export function showRestore(thread: ThreadSummary, state?: State) {
  showDialog((close) => <RestoreDialog thread={thread} state={state} onClose={close} />);
}

function RestoreDialog({ thread, state, onClose }: DialogProps & { thread: ThreadSummary; state?: State }) {
  const [open, setOpen] = useState(false);
  const [despiteSharedFolder, setDespite] = useState<true>();
  const planning = usePlan(
    "restore/preview",
    { threadId: thread.id, stateId: state?.id, despiteSharedFolder },
    (applied) => {
      onClose();
      offerUndo(thread.id, applied, "went back");
    },
  );

  const waysOut = (code: ErrorCode, refused: boolean) =>
    refused &&
    state &&
    code === "sharedFolder" && (
      <Button small onClick={() => setDespite(true)}>
        Take their work back too
      </Button>
    );
  const describe = (plan: FilePlan) =>
    countMoved(plan)
      ? `The files go back to how they stood ${state ? "then" : "at the latest reply"}, and the conversation stays. The folder is saved first, so this can be undone.`
      : "No file changes.";

  return (
    <PlanDialog
      title={state ? "Restore the files" : DISCARD}
      subtitle={state?.label}
      verb={state ? ["Restore", "restored"] : ["Discard", "discarded"]}
      planning={planning}
      note={planning.plan && describe(planning.plan)}
      more={{ open, setOpen }}
      waysOut={waysOut}
      onClose={onClose}
    />
  );
}
