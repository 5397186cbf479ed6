import { useState } from "react";
import type { FilePlan, ThreadSummary } from "../api/generated";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { bringInLabel, destinationOf } from "./destination";
import { incoming } from "./directions";
import { PlanDialog } from "./PlanDialog";
import { countMoved } from "./plan";
import { offerUndo } from "./undo";
import { usePlan } from "./usePlan";

/** Offers to make a worktree thread's changes in the folder that the worktree was made from. */
export function showBringIn(thread: ThreadSummary, keeping?: Keeping) {
  showDialog((close) => <BringInDialog thread={thread} keeping={keeping} onClose={close} />);
}

interface Props extends DialogProps {
  thread: ThreadSummary;
  keeping?: Keeping;
}

/** For an attempt that is being kept, all of whose changes are offered. */
interface Keeping {
  /** Said after the dialog’s own note. */
  remark?: string;
  onApplied: (applied: FilePlan) => void;
}

function BringInDialog({ thread, keeping, onClose }: Props) {
  const [open, setOpen] = useState(false);
  const destination = destinationOf(thread);
  const planning = usePlan(
    "worktree/previewBringIn",
    { threadId: thread.id, again: keeping && true },
    {
      done: "applied",
      onApplied(applied) {
        onClose();
        offerUndo(thread.id, applied, "apply", `changed in ${destination}`);
        keeping?.onApplied(applied);
      },
    },
  );
  return (
    <PlanDialog
      title={bringInLabel(thread)}
      subtitle={planning.latest?.destination ?? thread.worktree?.origin}
      label="Apply"
      planning={planning}
      direction={incoming(destination)}
      note={planning.plan && [describe(planning.plan, destination), keeping?.remark].filter(Boolean).join(" ")}
      onlyFiles
      more={{ open, setOpen }}
      onClose={onClose}
    />
  );
}

function describe(plan: FilePlan, destination: string): string {
  return countMoved(plan) || plan.conflicts.length > 0
    ? `This worktree's changes are merged line by line with the edits in ${destination}. Nothing is committed, and this can be undone.`
    : `No file in ${destination} changes.`;
}
