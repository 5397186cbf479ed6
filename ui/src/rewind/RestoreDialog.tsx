import { useState } from "react";
import type { ErrorCode, KeptState, ThreadSummary } from "../api/generated";
import { loneFileOf } from "../parts/checkpoints/loneFile";
import { Button } from "../parts/components/Button";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { BACK, BACK_ONE_FILE, BACK_TO_SAVED, type Direction } from "./directions";
import { PlanDialog } from "./PlanDialog";
import { countMoved } from "./plan";
import { offerUndo } from "./undo";
import { usePlan } from "./usePlan";

/** A step, a named checkpoint or a saved state. */
type State = Pick<KeptState, "id" | "label"> & Partial<KeptState>;

interface Subject {
  thread: ThreadSummary;
  state?: State;
  paths?: string[];
}

export const DISCARD = "Discard changes since this reply";

/**
 * Offers to take the files alone to `state`, or without one to discard the changes since the latest reply. `paths`
 * narrows that to some files.
 */
export function showRestore(thread: ThreadSummary, state?: State, paths?: string[]) {
  showDialog((close) => <RestoreDialog thread={thread} state={state} paths={paths} onClose={close} />);
}

export function restoreTitle({ folder }: ThreadSummary, state: State): string {
  return loneFileOf(state, folder) ? "Restore the file" : "Restore the files";
}

function wordsFor(
  { thread: { folder }, state, paths }: Subject,
  keepsOthers: boolean,
): { goes: string; direction: Direction } {
  const file = state && loneFileOf(state, folder);
  if (file) {
    const goes = `Only ${file} goes back to how it stood then. It is saved first, so this can be undone.`;
    return { goes, direction: BACK_ONE_FILE };
  }
  const rest = "and the conversation stays. The folder is saved first, so this can be undone.";
  if (paths) return { goes: `Only the files below go back to how they stood then, ${rest}`, direction: BACK_ONE_FILE };
  // The folder may never have stood that way: a saved state can be of a worktree that was removed.
  if (state?.named === false) {
    return { goes: `The folder's files become those of this saved state, ${rest}`, direction: BACK_TO_SAVED };
  }
  return {
    goes: `The ${keepsOthers ? "other " : ""}files go back to how they stood ${state ? "then" : "at the latest reply"}, ${rest}`,
    direction: BACK,
  };
}

function RestoreDialog({ onClose, ...subject }: DialogProps & Subject) {
  const { thread, state, paths } = subject;
  const [open, setOpen] = useState(false);
  // Whether the user has taken the way past another thread's work: a state takes it back too, and Discard keeps it.
  const [past, setPast] = useState<true>();
  const planning = usePlan(
    "restore/preview",
    state
      ? { threadId: thread.id, stateId: state.id, paths, despiteSharedFolder: past }
      : { threadId: thread.id, others: past ? "keep" : "ifChanged" },
    {
      done: state ? "restored" : "discarded",
      onApplied(applied) {
        onClose();
        offerUndo(thread.id, applied, state ? "restore" : "discard", "went back");
      },
    },
  );

  const wayOut = (code: ErrorCode, refused: boolean) =>
    refused &&
    !past &&
    code === "sharedFolder" && (
      <Button small onClick={() => setPast(true)}>
        {state ? "Take their work back too" : "Discard the rest"}
      </Button>
    );
  const { goes, direction } = wordsFor(subject, Boolean(past && !state));
  const nothing =
    past && !state && !planning.selection
      ? "Nothing else has changed, so there is nothing to discard."
      : "No file changes.";

  return (
    <PlanDialog
      title={state ? restoreTitle(thread, state) : DISCARD}
      subtitle={state?.label}
      label={state ? "Restore" : "Discard"}
      planning={planning}
      direction={direction}
      note={planning.plan && (countMoved(planning.plan) ? goes : nothing)}
      onlyFiles
      more={{ open, setOpen }}
      wayOut={wayOut}
      onClose={onClose}
    />
  );
}
