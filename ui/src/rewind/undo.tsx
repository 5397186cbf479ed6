import { call } from "../api/calls";
import { connectionOf, findComputer } from "../api/computers";
import { isLinkLost, toApiError } from "../api/errors";
import type { FilePlan, ThreadId, UndoPlan } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { hideToast, showToast } from "../parts/overlays/toast";
import { keepingProcesses } from "../parts/processes/store";
import { attempt } from "../parts/refusals/attempt";
import { offerBringBack } from "./BringBackDialog";
import { RETURNING } from "./directions";
import { describeFailure, findOutcome, LOOKING } from "./lostMove";
import { PlanDialog } from "./PlanDialog";
import { concernsOfUndo, countMoved } from "./plan";
import { describeUndo, describeUndone, type Move, moveOf, nameOfMove } from "./undoWords";
import { usePlan } from "./usePlan";

// Rewinds stack, so a second request during the first would undo the rewind before it too.
const underWay = new Set<ThreadId>();

/**
 * Undoes the thread's newest move of files. It asks first only if that would take edits away or end background work.
 * `offered` is the move whose toast was pressed.
 */
export function undoRewind(threadId: ThreadId, offered?: Move) {
  return attempt("Could not undo that", async () => {
    if (underWay.has(threadId)) return;
    underWay.add(threadId);
    showToast({ text: "Undoing…", busy: true });
    try {
      const plan = await call("rewind/previewUndo", { threadId, ...keepingProcesses(threadId) });
      const move = moveOf(threadId, plan, offered);
      if (plan.editedSince.length + plan.ends.length === 0) {
        return await undo(threadId, plan, move);
      }
      hideToast();
      showDialog((close) => <UndoDialog threadId={threadId} move={move} onClose={close} />);
    } catch (thrown) {
      hideToast();
      throw thrown;
    } finally {
      underWay.delete(threadId);
    }
  });
}

async function undo(threadId: ThreadId, plan: UndoPlan, move: Move) {
  const connection = connectionOf(findComputer(computerOf(threadId)));
  try {
    await call("rewind/undo", { threadId, previewId: plan.previewId, ...keepingProcesses(threadId) });
  } catch (thrown) {
    if (!isLinkLost(toApiError(thrown))) throw thrown;
    showToast({ text: LOOKING, busy: true });
    const outcome = await findOutcome({ threadId, plan, connection });
    if (outcome !== "done") return showToast({ text: describeFailure(outcome, "undone"), plain: true });
  }
  await announceUndone(threadId, move);
}

/** Tells what a move of files alone did: "3 files went back". */
export function offerUndo(threadId: ThreadId, plan: FilePlan, move: Move, did: string) {
  const files = countMoved(plan);
  const run = () => undoRewind(threadId, move);
  if (files) showToast({ text: `${files} ${did}.`, action: { label: "Undo", run } });
  else showToast({ text: "No file changed." });
}

/** An undo leaves the slate where the rewind put it, so the way to that is offered too. */
async function announceUndone(threadId: ThreadId, move: Move) {
  const text = describeUndone(threadId, move);
  if (move !== "rewind") return showToast({ text });
  // A refusal only means that there is nothing to offer.
  const rest = await call("rewind/previewBringBack", { threadId, ...keepingProcesses(threadId) }).catch(
    () => undefined,
  );
  if (!rest?.changesSlate || rest.asFork) return showToast({ text });
  showToast({ text: `${text} The slate is still rewound.`, action: offerBringBack(threadId, rest.turns > 0) });
}

function UndoDialog({ threadId, move, onClose }: DialogProps & { threadId: ThreadId; move: Move }) {
  const planning = usePlan(
    "rewind/previewUndo",
    { threadId },
    {
      done: "undone",
      onApplied() {
        onClose();
        announceUndone(threadId, move);
      },
    },
  );
  const { plan } = planning;
  return (
    <PlanDialog
      title={`Undo ${nameOfMove(move)}?`}
      subtitle={move === "apply" ? plan?.span?.folder : undefined}
      label={move === "rewind" ? "Undo rewind" : "Undo"}
      planning={planning}
      direction={RETURNING}
      note={plan && describeUndo(threadId, move, plan)}
      concerns={concernsOfUndo(plan, nameOfMove(move))}
      onClose={onClose}
    />
  );
}
