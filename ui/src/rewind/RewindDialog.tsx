import { useState } from "react";
import { call } from "../api/calls";
import type { ApiError, ErrorCode, Plan, Thread, ThreadId, ThreadSummary, Turn, TurnId } from "../api/generated";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { returnToDraft } from "../parts/drafts/store";
import { capitalize, count } from "../parts/lib/format";
import { useElapsed } from "../parts/lib/useElapsed";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { showBringBack } from "./BringBackDialog";
import { Group } from "./Effects";
import styles from "./Effects.module.css";
import { MemoryChoice, MemoryFiles } from "./Memory";
import { PlanDialog } from "./PlanDialog";
import { countMoved, hasUnexpectedScope } from "./plan";
import { type Choice, OWN_CHANGES, Scopes, withOwnChanges } from "./Scopes";
import { undoRewind } from "./undo";
import { usePlan } from "./usePlan";

/** Too short to notice, and usually enough for the dialog to open whole, its warning included. */
const GRACE_MS = 150;
/** These stop the files from going back, and leave the conversation free to. */
const FILES_REFUSED: ErrorCode[] = ["sharedFolder", "noCheckpoint"];
const LISTED_TURNS = 20;

type Target = Pick<Turn, "id" | "number" | "prompt">;

/** Offers to go back to the turn's reply, or with `before` to just before its prompt, which returns to the composer. */
export function showRewind({ id: threadId }: ThreadSummary, turnId: TurnId, { before }: { before?: boolean } = {}) {
  attempt("Could not rewind", () => {
    const finding = call("thread/read", { threadId, lastTurnId: turnId, limit: 1 }).then(({ turns }) => turns[0]);
    return showRewindOnceFound(threadId, finding, before);
  });
}

/** Reads the thread meanwhile, so that with the preview the dialog takes two round trips. */
export async function showRewindOnceFound(threadId: ThreadId, finding: Promise<Target | undefined>, before?: boolean) {
  const [thread, turn] = await Promise.all([call("thread/read", { threadId, limit: LISTED_TURNS }), finding]);
  if (turn) showDialog((close) => <RewindDialog thread={thread} turn={turn} before={before} onClose={close} />);
}

export function RewindDialog({
  thread,
  turn,
  before,
  onClose,
}: DialogProps & { thread: Thread; turn: Target; before?: boolean }) {
  const place = `${before ? "before " : ""}turn ${turn.number}`;
  const [choice, setChoice] = useState<Choice>({});
  const [takeBackMemory, setTakeBackMemory] = useState<true>();
  const [open, setOpen] = useState(false);
  // The refusal that the user took the way out of, which still says why the files stay.
  const [filesRefusal, setFilesRefusal] = useState<ApiError>();
  const planning = usePlan(
    "rewind/preview",
    { threadId: thread.id, turnId: turn.id, before, takeBackMemory, ...choice },
    {
      done: "rewound",
      cutsBefore: ({ turnsCut }) => (turnsCut > 0 ? thread.cuts : undefined),
      onApplied(applied) {
        if (applied.prompt) returnToDraft(thread.id, applied.prompt);
        onClose();
        announce(thread.id, place, applied, takeBackMemory);
      },
      isUnexpected: (plan, seen) =>
        hasUnexpectedScope(plan, choice.scope, seen) || plan.memory.length > (seen?.memory.length ?? 0),
    },
  );
  const { plan, latest, refusal } = planning;
  const slow = useElapsed(GRACE_MS);
  if (!latest && !refusal && !filesRefusal && !choice.ownChangesOnly && !slow) return null;

  function choose(chosen: Choice, despite?: ApiError) {
    if (planning.applying || planning.lost) return;
    setChoice(chosen);
    if (chosen.ownChangesOnly) setOpen(true);
    setFilesRefusal(despite);
  }

  function waysOut(code: ErrorCode, refused: boolean) {
    const own = code === "sharedFolder" && (
      <Button small onClick={() => choose(withOwnChanges(choice, latest))}>
        {OWN_CHANGES}
      </Button>
    );
    if (!refused || !FILES_REFUSED.includes(code)) return own;
    return (
      <>
        {own}
        <Button small onClick={() => choose({ scope: "conversation" }, refusal)}>
          Cut only the conversation
        </Button>
      </>
    );
  }

  return (
    <PlanDialog
      title={`Rewind to ${place}`}
      subtitle={turn.prompt}
      label="Rewind"
      planning={planning}
      note={plan?.note}
      more={{ open, setOpen }}
      waysOut={waysOut}
      effects={
        plan && (
          <>
            <MemoryFiles files={plan.memory} takenBack={Boolean(takeBackMemory)} />
            <Leaving turns={thread.turns} total={plan.turnsCut} />
          </>
        )
      }
      onClose={onClose}
    >
      {latest && <Scopes plan={latest} choice={choice} more={open} onChoose={choose} />}
      {latest && (
        <MemoryChoice
          files={latest.memory}
          takenBack={Boolean(takeBackMemory)}
          onChange={(ticked) => planning.applying || planning.lost || setTakeBackMemory(ticked || undefined)}
        />
      )}
      {filesRefusal && !latest?.warnings.length && <Callout tone="warning">{filesRefusal.message}</Callout>}
    </PlanDialog>
  );
}

/** The last `total` turns of the thread leave. `turns` are its newest. */
function Leaving({ turns, total }: { turns: Turn[]; total: number }) {
  const listed = turns.slice(-Math.min(total, LISTED_TURNS));
  return (
    <Group title="Leaving the conversation" size={total}>
      <ol className={styles.turns}>
        {total > listed.length && <li>{count(total - listed.length, "earlier turn")}, and:</li>}
        {listed.map(({ id, number, prompt }) => (
          <li key={id} className="one-line">
            <span>Turn {number}</span>
            <bdi>{prompt.slice(0, 200)}</bdi>
          </li>
        ))}
      </ol>
    </Group>
  );
}

function announce(threadId: ThreadId, place: string, plan: Plan, tookBackMemory?: boolean) {
  const files = countMoved(plan);
  const problems = plan.warnings
    .filter(({ code }) => code === "restoreBlocked")
    .map(({ message }) => ` ${capitalize(message)}.`);
  const memory = tookBackMemory && problems.length === 0 && plan.memory.some(({ collides }) => !collides);
  const moved = files ? `${files} went back.` : `No file${memory ? " in the folder" : ""} changed.`;
  showToast({
    text: `Rewound to ${place}. ${moved}${memory ? " The writes to memory were taken back." : ""}${problems.join("")}`,
    action: files ? { label: "Undo rewind", run: () => undoRewind(threadId) } : undefined,
    otherAction: plan.turnsCut > 0 ? { label: "Bring back turns", run: () => showBringBack(threadId) } : undefined,
  });
}
