import { call } from "../api/calls";
import { connectionOf, findComputer } from "../api/computers";
import { isLinkLost, toApiError } from "../api/errors";
import type { FilePlan, ThreadId, UndoPlan } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { isLoneFile } from "../parts/checkpoints/loneFile";
import { Callout } from "../parts/components/Callout";
import { count } from "../parts/lib/format";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { hideToast, showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { RETURNING } from "./directions";
import { describeFailure, findOutcome, LOOKING } from "./lostMove";
import { PlanDialog } from "./PlanDialog";
import { countMoved } from "./plan";
import { usePlan } from "./usePlan";

// Rewinds stack, so a second request during the first would undo the rewind before it too.
const underWay = new Set<ThreadId>();

/** Undoes the thread's newest rewind. It asks first only if that would take edits away or end background work. */
export function undoRewind(threadId: ThreadId) {
  return attempt("Could not undo the rewind", async () => {
    if (underWay.has(threadId)) return;
    underWay.add(threadId);
    showToast({ text: "Undoing the rewind…", busy: true });
    try {
      const plan = await call("rewind/previewUndo", { threadId });
      if (plan.editedSince.length + plan.ends.length === 0) {
        return await undo(threadId, plan);
      }
      hideToast();
      showDialog((close) => <UndoDialog threadId={threadId} onClose={close} />);
    } catch (thrown) {
      hideToast();
      throw thrown;
    } finally {
      underWay.delete(threadId);
    }
  });
}

async function undo(threadId: ThreadId, plan: UndoPlan) {
  const connection = connectionOf(findComputer(computerOf(threadId)));
  try {
    await call("rewind/undo", { threadId, previewId: plan.previewId });
  } catch (thrown) {
    if (!isLinkLost(toApiError(thrown))) throw thrown;
    showToast({ text: LOOKING, busy: true });
    const outcome = await findOutcome({ threadId, plan, connection });
    if (outcome !== "done") return showToast({ text: describeFailure(outcome, "undone"), plain: true });
  }
  announce();
}

/** Tells what a move of files alone did: "3 files went back". */
export function offerUndo(threadId: ThreadId, plan: FilePlan, did: string) {
  const files = countMoved(plan);
  if (files) showToast({ text: `${files} ${did}.`, action: { label: "Undo", run: () => undoRewind(threadId) } });
  else showToast({ text: "No file changed." });
}

function announce() {
  showToast({ text: "The files are as they were before the rewind." });
}

function UndoDialog({ threadId, onClose }: DialogProps & { threadId: ThreadId }) {
  const planning = usePlan(
    "rewind/previewUndo",
    { threadId },
    {
      done: "undone",
      onApplied() {
        onClose();
        announce();
      },
    },
  );
  const span = planning.plan?.span;
  const note =
    span && isLoneFile({ computer: planning.computer, folder: span.folder })
      ? `Only ${span.folder} returns to how it stood just before it was restored.`
      : "The whole folder returns to how it stood just before the rewind. The turns that left do not come back.";
  return (
    <PlanDialog
      title="Undo the rewind?"
      label="Undo rewind"
      planning={planning}
      direction={RETURNING}
      note={note}
      onClose={onClose}
    >
      <EditsAtRisk plan={planning.plan} />
    </PlanDialog>
  );
}

export function EditsAtRisk({ plan }: { plan?: UndoPlan }) {
  if (!plan?.editedSince.length) return null;
  return (
    <Callout tone="warning">
      This takes away the edits made to {count(plan.editedSince.length, "file")} since the rewind.
    </Callout>
  );
}
