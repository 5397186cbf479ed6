import type { BringBackPlan, ThreadId, ThreadSummary } from "../api/generated";
import { useCall } from "../api/useCall";
import { count } from "../parts/lib/format";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { hideToast, showToast, type ToastAction } from "../parts/overlays/toast";
import { selectNewThread } from "../parts/threads/store";
import { RETURNING } from "./directions";
import { PlanDialog } from "./PlanDialog";
import { concernsOfUndo, countMoved } from "./plan";
import { withdrawBroughtBack } from "./prompt";
import { usePlan } from "./usePlan";

const WITH_TURNS = "Bring back turns";
const WITHOUT_TURNS = "Bring back files and slate";
const LIST = new Intl.ListFormat("en-GB");

/** Offers to reverse the newest rewind, summary or clearing that took turns away, and every rewind after it. */
export function showBringBack(threadId: ThreadId) {
  open(threadId, true);
}

export function bringBackLabel({ canBringBack, hasCutTurns }: ThreadSummary): string {
  return canBringBack && hasCutTurns === false ? WITHOUT_TURNS : WITH_TURNS;
}

/** Does what `bringBackLabel` says. */
export function showBringBackFor({ id, hasCutTurns }: ThreadSummary) {
  open(id, hasCutTurns);
}

/** A toast's button, which reverses the newest rewind. `withTurns` says whether that one took turns away. */
export function offerBringBack(threadId: ThreadId, withTurns: boolean): ToastAction {
  function run() {
    hideToast();
    open(threadId, withTurns);
  }
  return { label: withTurns ? WITH_TURNS : "Bring back", run };
}

function open(threadId: ThreadId, untilTurns: boolean) {
  showDialog((close) => <BringBackDialog threadId={threadId} untilTurns={untilTurns} onClose={close} />);
}

function BringBackDialog({ threadId, untilTurns, onClose }: DialogProps & { threadId: ThreadId; untilTurns: boolean }) {
  const thread = useCall("thread/read", { threadId, limit: 1 });
  const planning = usePlan(
    "rewind/previewBringBack",
    { threadId, untilTurns: untilTurns || undefined },
    {
      done: "brought back",
      cutsBefore: ({ turns, asFork }) => (turns > 0 && !asFork ? thread.result?.cuts : undefined),
      onApplied(applied) {
        onClose();
        // If this fails, the prompt only stays where it is.
        if (!applied.asFork) withdrawBroughtBack(threadId).catch(console.warn);
        selectNewThread(applied.threadId ?? threadId);
        showToast({ text: whatCameBack(applied) });
      },
    },
  );
  const { plan } = planning;
  return (
    <PlanDialog
      title={(plan ? plan.turns > 0 : untilTurns) ? WITH_TURNS : WITHOUT_TURNS}
      label={plan?.asFork ? "Open as a fork" : "Bring back"}
      // A fork leaves this thread's processes alone, whatever is ticked.
      planning={plan?.asFork ? { ...planning, plan: { ...plan, processes: undefined } } : planning}
      direction={RETURNING}
      note={plan?.note}
      concerns={concernsOfUndo(plan)}
      onClose={onClose}
    />
  );
}

function whatCameBack(plan: BringBackPlan): string {
  if (plan.asFork) return `The ${plan.turns > 0 ? "turns are" : "thread as it was then is"} open as a fork.`;
  const parts = [plan.turns > 0 && count(plan.turns, "turn"), plan.changesSlate && "the slate", countMoved(plan)];
  const back = parts.filter((part) => typeof part === "string");
  return back.length > 0 ? `Brought back ${LIST.format(back)}.` : "Nothing came back: no turn, file or slate changed.";
}
