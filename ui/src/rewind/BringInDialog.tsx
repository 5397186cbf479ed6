import { useState } from "react";
import type { FilePlan, ThreadSummary } from "../api/generated";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { INCOMING } from "./directions";
import { PlanDialog } from "./PlanDialog";
import { countMoved } from "./plan";
import { offerUndo } from "./undo";
import { usePlan } from "./usePlan";

export const BRING_IN = "Apply to the main folder";

/** Offers to make a worktree thread's changes in the folder that the worktree was made from. */
export function showBringIn(thread: ThreadSummary) {
  showDialog((close) => <BringInDialog thread={thread} onClose={close} />);
}

function BringInDialog({ thread, onClose }: DialogProps & { thread: ThreadSummary }) {
  const [open, setOpen] = useState(false);
  const planning = usePlan(
    "worktree/previewBringIn",
    { threadId: thread.id },
    {
      done: "applied",
      onApplied(applied) {
        onClose();
        offerUndo(thread.id, applied, "changed in the main folder");
      },
    },
  );
  return (
    <PlanDialog
      title={BRING_IN}
      subtitle={thread.worktree?.origin}
      label="Apply"
      planning={planning}
      direction={INCOMING}
      note={planning.plan && describe(planning.plan)}
      more={{ open, setOpen }}
      onClose={onClose}
    />
  );
}

function describe(plan: FilePlan): string {
  return countMoved(plan) || plan.conflicts.length > 0
    ? "The worktree's changes are merged line by line with the edits in the main folder. Nothing is committed, and this can be undone."
    : "No file in the main folder changes.";
}
