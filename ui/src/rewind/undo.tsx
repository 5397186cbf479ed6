import { call } from "../api/calls";
import { connectionOf, findComputer } from "../api/computers";
import { isLinkLost, toApiError } from "../api/errors";
import type { FilePlan, ThreadId, UndoPlan } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { isLoneFile } from "../parts/checkpoints/loneFile";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { hideToast, showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { offerBringBack } from "./BringBackDialog";
import { RETURNING } from "./directions";
import { describeFailure, findOutcome, LOOKING } from "./lostMove";
import { PlanDialog } from "./PlanDialog";
import { concernsOfUndo, countMoved } from "./plan";
import { usePlan } from "./usePlan";

// Rewinds stack, so a second request during the first would undo the rewind before it too.
const underWay = new Set<ThreadId>();

/** Undoes the thread's newest rewind. It asks first only if that would take edits away or end background work. */
export function undoRewind(threadId: ThreadId) {
  return undoNewest(threadId, () => announceUndoneRewind(threadId));
}

function undoNewest(threadId: ThreadId, announce: () => unknown) {
  return attempt("Could not undo the rewind", async () => {
    if (underWay.has(threadId)) return;
    underWay.add(threadId);
    showToast({ text: "Undoing the rewind…", busy: true });
    try {
      const plan = await call("rewind/previewUndo", { threadId });
      if (plan.editedSince.length + plan.ends.length === 0) {
        return await undo(threadId, plan, announce);
      }
      hideToast();
      showDialog((close) => <UndoDialog threadId={threadId} announce={announce} onClose={close} />);
    } catch (thrown) {
      hideToast();
      throw thrown;
    } finally {
      underWay.delete(threadId);
    }
  });
}

async function undo(threadId: ThreadId, plan: UndoPlan, announce: () => unknown) {
  const connection = connectionOf(findComputer(computerOf(threadId)));
  try {
    await call("rewind/undo", { threadId, previewId: plan.previewId });
  } catch (thrown) {
    if (!isLinkLost(toApiError(thrown))) throw thrown;
    showToast({ text: LOOKING, busy: true });
    const outcome = await findOutcome({ threadId, plan, connection });
    if (outcome !== "done") return showToast({ text: describeFailure(outcome, "undone"), plain: true });
  }
  await announce();
}

/** Tells what a move of files alone did: "3 files went back". */
export function offerUndo(threadId: ThreadId, plan: FilePlan, did: string) {
  const files = countMoved(plan);
  const run = () => undoNewest(threadId, () => showToast({ text: "The files are as they were before." }));
  if (files) showToast({ text: `${files} ${did}.`, action: { label: "Undo", run } });
  else showToast({ text: "No file changed." });
}

/** An undo leaves the slate where the rewind put it, so the way to that is offered too. */
async function announceUndoneRewind(threadId: ThreadId) {
  const text = "The files are as they were before the rewind.";
  // A refusal only means that there is nothing to offer.
  const rest = await call("rewind/previewBringBack", { threadId }).catch(() => undefined);
  if (!rest?.changesSlate || rest.asFork) return showToast({ text });
  showToast({ text: `${text} The slate is still rewound.`, action: offerBringBack(threadId, rest.turns > 0) });
}

function UndoDialog({ threadId, announce, onClose }: DialogProps & { threadId: ThreadId; announce: () => unknown }) {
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
      : "The whole folder returns to how it stood just before the rewind. The conversation and the slate stay as they are.";
  return (
    <PlanDialog
      title="Undo the rewind?"
      label="Undo rewind"
      planning={planning}
      direction={RETURNING}
      note={note}
      concerns={concernsOfUndo(planning.plan)}
      onClose={onClose}
    />
  );
}
