import { useState } from "react";
import { call } from "../api/calls";
import type {
  ApiError,
  ErrorCode,
  Scope,
  Thread,
  ThreadId,
  ThreadSummary,
  Turn,
  TurnId,
  Warning,
} from "../api/generated";
import { useCall } from "../api/useCall";
import { Button } from "../parts/components/Button";
import { count } from "../parts/lib/format";
import { useElapsed } from "../parts/lib/useElapsed";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { keepingProcesses } from "../parts/processes/store";
import { attempt } from "../parts/refusals/attempt";
import { readTurn } from "../parts/threads/readTurn";
import { announceRewind } from "./announce";
import styles from "./Effects.module.css";
import { Group } from "./Group";
import { MemoryChoice, MemoryFiles } from "./Memory";
import { PlanDialog } from "./PlanDialog";
import { hasUnexpectedScope } from "./plan";
import { describePrompt, type Purpose, passPromptOn, placeOf, titleFor } from "./prompt";
import { type Choice, OWN_CHANGES, OwnChanges, Scopes, withOwnChanges } from "./Scopes";
import { usePlan } from "./usePlan";

/** Too short to notice, and usually enough for the dialog to open whole, its warning included. */
const GRACE_MS = 150;
const LISTED_TURNS = 20;

/** Offers to go back to the turn's reply, or with a purpose to just before its prompt. */
export function showRewind({ id: threadId }: ThreadSummary, turnId: TurnId, purpose?: Purpose, scope?: Scope) {
  attempt("Could not rewind", () => showRewindOnceFound(threadId, turnId, purpose, scope));
}

/** Reads the thread meanwhile, so that with the preview the dialog for a recent turn takes two round trips. */
export async function showRewindOnceFound(
  threadId: ThreadId,
  finding: TurnId | Promise<TurnId>,
  purpose?: Purpose,
  scope?: Scope,
) {
  const [thread, turnId] = await Promise.all([call("thread/read", { threadId, limit: LISTED_TURNS }), finding]);
  const turn = thread.turns.find(({ id }) => id === turnId) ?? (await readTurn(threadId, turnId));
  if (turn)
    showDialog((close) => <RewindDialog thread={thread} turn={turn} purpose={purpose} scope={scope} onClose={close} />);
}

interface Props extends DialogProps {
  thread: Thread;
  turn: Turn;
  /** Absent: to the turn's reply. */
  purpose?: Purpose;
  /** Selected at first, for a caller whose point is the files. */
  scope?: Scope;
}

export function RewindDialog({ thread, turn, purpose, scope, onClose }: Props) {
  const target = { threadId: thread.id, turnId: turn.id, before: purpose && true };
  const [choice, setChoice] = useState<Choice>({ scope });
  const [takeBackMemory, setTakeBackMemory] = useState<true>();
  const [open, setOpen] = useState(false);
  // The refusal that the user took the way out of. It still says why the files stay, and leaves nothing to choose.
  const [noFiles, setNoFiles] = useState<ApiError>();
  const planning = usePlan(
    "rewind/preview",
    { ...target, takeBackMemory, ...choice },
    {
      done: "rewound",
      cutsBefore: ({ turnsCut }) => (turnsCut > 0 ? thread.cuts : undefined),
      onApplied(applied) {
        const { prompt } = applied;
        onClose();
        const place = placeOf(purpose, turn.number);
        announceRewind(thread.id, applied, { place, tookBackMemory: takeBackMemory, retried: purpose === "retry" });
        if (purpose && typeof prompt === "string") passPromptOn(purpose, thread.id, turn, prompt);
      },
      isUnexpected: (plan, seen) =>
        hasUnexpectedScope(plan, choice.scope, seen) || plan.memory.length > (seen?.memory.length ?? 0),
    },
  );
  const { plan, latest, refusal } = planning;
  // That refusal comes with no plan. One that leaves the files tells what to ask, and what the other threads did.
  const isRefusedAsShared = refusal?.data.code === "sharedFolder";
  const withoutFiles = useCall(
    "rewind/preview",
    isRefusedAsShared ? { ...target, scope: "conversation", ...keepingProcesses(thread.id) } : null,
  );
  const [choices, setChoices] = useState(latest?.choices);
  const known = plan ?? withoutFiles.result ?? latest;
  if (known && known.choices !== choices) setChoices(known.choices);

  const slow = useElapsed(GRACE_MS);
  const isWhole = latest || (refusal && !withoutFiles.loading);
  if (!isWhole && Object.keys(choice).length === 0 && !slow) return null;

  // It holds for every choice but one, so it stays while the next plan is worked out.
  const shared = choice.ownChangesOnly ? undefined : known?.warnings.find(({ code }) => code === "sharedFolder");
  const others = plan?.warnings.filter(({ code }) => code !== "sharedFolder") ?? [];
  const first = shared ?? (noFiles && { message: noFiles.message });
  const concerns = first ? [first, ...others] : others;
  const hasFiles = !noFiles && !(choices?.type === "whatGoesBack" && choices.filesUnavailable);
  const ownIsWayOut = hasFiles && !planning.lost && (refusal ? isRefusedAsShared : Boolean(shared));

  function choose(chosen: Choice, despite?: ApiError) {
    if (planning.applying || planning.lost) return;
    setChoice(chosen);
    setNoFiles(despite);
  }

  function wayOut(code: ErrorCode, refused: boolean) {
    if (code === "sharedFolder" && ownIsWayOut) {
      return (
        <Button small onClick={() => choose(withOwnChanges(choice, choices))}>
          {OWN_CHANGES}
        </Button>
      );
    }
    if (code !== "noCheckpoint" || !refused) return undefined;
    return (
      <Button small onClick={() => choose({ scope: "conversation" }, refusal)}>
        Cut only the conversation
      </Button>
    );
  }

  const prompt = purpose && typeof plan?.prompt === "string" && describePrompt(purpose, turn);
  return (
    <PlanDialog
      title={titleFor(purpose, turn)}
      subtitle={turn.prompt}
      label={purpose === "retry" ? "Rewind and retry" : "Rewind"}
      planning={planning}
      note={[plan?.note, prompt].filter(Boolean).join(" ")}
      more={{ open, setOpen }}
      steady={open || choice.ownChangesOnly ? "tall" : true}
      concerns={concerns}
      wayOut={wayOut}
      remark={(code) => (code === "sharedFolder" ? changedNothing(shared) : undefined)}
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
      {choices && !noFiles && <Scopes choices={choices} choice={choice} more={open} onChoose={choose} />}
      {(choices || choice.ownChangesOnly) && !noFiles && !ownIsWayOut && (
        <OwnChanges choices={choices} choice={choice} onChoose={choose} />
      )}
      {latest && (
        <MemoryChoice
          files={latest.memory}
          takenBack={Boolean(takeBackMemory)}
          onChange={(ticked) => planning.applying || planning.lost || setTakeBackMemory(ticked || undefined)}
        />
      )}
    </PlanDialog>
  );
}

function changedNothing(shared: Warning | undefined): string | undefined {
  if (!shared?.changedNothing) return undefined;
  return `${shared.threads.length > 1 ? "Those threads" : "That thread"} changed no file.`;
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
