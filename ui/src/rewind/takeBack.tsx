import { useState } from "react";
import type { FilePlan, Span, StateId, ThreadId } from "../api/generated";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { BACK } from "./directions";
import { PlanDialog } from "./PlanDialog";
import { countMoved } from "./plan";
import type { Selection } from "./selection";
import { offerUndo } from "./undo";
import { usePlan } from "./usePlan";

export const TAKE_BACK = "Take back this step";
export const TAKE_BACK_CHANGES = "Take back these changes";

/** A step, or else whatever changed between two checkpoints. */
export type TakenBack = { stateId: StateId } | { span: Span };

interface Props extends DialogProps {
  threadId: ThreadId;
  what: TakenBack;
  label: string;
}

/** Offers to reverse one step in the thread's folder, and to keep all that came after. `label` says which step. */
export function openTakeBack(threadId: ThreadId, what: TakenBack, label: string) {
  showDialog((close) => <TakeBackDialog threadId={threadId} what={what} label={label} onClose={close} />);
}

function TakeBackDialog({ threadId, what, label, onClose }: Props) {
  const [open, setOpen] = useState(false);
  const isStep = "stateId" in what;
  const planning = usePlan(
    "step/previewTakeBack",
    { threadId, ...what },
    {
      done: "taken back",
      onApplied(applied) {
        onClose();
        offerUndo(threadId, applied, "takeBack", "went back");
      },
    },
  );
  const changes = isStep ? "this step’s changes" : "these changes";
  return (
    <PlanDialog
      title={isStep ? TAKE_BACK : TAKE_BACK_CHANGES}
      subtitle={label}
      label="Take back"
      planning={planning}
      direction={BACK}
      note={planning.plan && describe(planning.plan, changes, planning.selection)}
      onlyFiles
      more={{ open, setOpen }}
      onClose={onClose}
    />
  );
}

function describe(plan: FilePlan, changes: string, selection: Selection | undefined): string {
  const rest = "The conversation stays. The folder is saved first, so this can be undone.";
  if ([...(selection?.picks.values() ?? [])].includes("take"))
    return `A file with “${BACK.picks.take}” loses its later edits too. In any other, only ${changes} are reversed. ${rest}`;
  if (countMoved(plan) || plan.conflicts.length > 0)
    return `Only ${changes} are reversed, and later edits are merged line by line. ${rest}`;
  return selection || plan.skipped.length > 0
    ? "No file changes."
    : `There is nothing to take back: ${changes} are gone already.`;
}
