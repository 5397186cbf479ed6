import { useEffect, useEffectEvent, useState } from "react";
import type { ComputerId } from "../api/backend";
import { call, type Params, type Result } from "../api/calls";
import { connectionOf, findComputer, useConnection } from "../api/computers";
import { isLinkLost, toApiError } from "../api/errors";
import type { ApiError, Cut, FilePlan, Span } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useCall } from "../api/useCall";
import { useNotification } from "../api/useNotification";
import { showToast } from "../parts/overlays/toast";
import { offerRestarts } from "../parts/processes/restarts";
import { keepingProcesses } from "../parts/processes/store";
import { useThreads } from "../parts/threads/store";
import { endingIds, type Stops } from "./background";
import { describeFailure, findOutcome } from "./lostMove";
import { hasNewConcerns } from "./plan";
import { type Selection, toParams } from "./selection";

/** For each preview, the call that carries it out. */
const APPLY = {
  "rewind/preview": "rewind/apply",
  "rewind/previewUndo": "rewind/undo",
  "rewind/previewBringBack": "rewind/bringBack",
  "restore/preview": "restore/apply",
  "step/previewTakeBack": "step/takeBack",
  "worktree/previewBringIn": "worktree/bringIn",
} as const;

type Preview = keyof typeof APPLY;

type Phase<P> =
  | { type: "choosing"; notice?: Notice; refusal?: ApiError }
  /** The button was pressed before the plan for the choice had come. `seen` is the plan that the user knew of then. */
  | { type: "confirmed"; seen?: P }
  | { type: "applying" }
  /** The link dropped meanwhile, and what happened is not known yet. */
  | { type: "lost" };

/** Why a press did nothing: the plan had changed, it held more than the user had seen, or the link dropped. */
export type Notice = "stale" | "unseen" | "notDone";

interface Options<P> {
  /** The past participle of the move, such as "rewound". */
  done: string;
  onApplied: (plan: P) => void;
  /** Given this, the button can be pressed before any plan has come. */
  isUnexpected?: (plan: P, seen?: P) => boolean;
  /** The thread's present cuts, if this plan changes them. */
  cutsBefore?: (plan: P) => Cut[] | undefined;
}

export interface Planning<P extends FilePlan = FilePlan> {
  computer: ComputerId;
  done: string;
  /** The plan for the present choice. While only a tick or a pick is being worked out, the one before. */
  plan?: P;
  /** The last plan for any choice: its question holds for all of them. */
  latest?: P;
  selection?: Selection;
  stops: Stops;
  refusal?: ApiError;
  notice?: Notice;
  canConfirm: boolean;
  busy: boolean;
  applying: boolean;
  lost: boolean;
  retry: () => void;
  select: (selection: Selection) => void;
  setStop: (processId: string, stop: boolean) => void;
  /** What taking the whole of a colliding file would do to it. */
  spanIfTaken: (path: string) => Promise<Span | null>;
  confirm: () => void;
}

/** Previews a move of files, and applies only a plan that came from the user's choices. */
export function usePlan<M extends Preview>(
  method: M,
  choice: Params<M>,
  { done, onApplied, isUnexpected, cutsBefore }: Options<Result<M>>,
): Planning<Result<M>> {
  const { threadId } = choice;
  const computer = computerOf(threadId);
  const [phase, setPhase] = useState<Phase<Result<M>>>({ type: "choosing" });
  const [selection, setSelection] = useState<Selection>();
  const [stops, setStops] = useState<Stops>(new Map());
  const [ending, setEnding] = useState<string[]>([]);
  // Whether the host can spare processes is known only while it is connected.
  useConnection(computer);
  const [question, setQuestion] = useState(JSON.stringify(choice));
  const sent = phase.type === "applying" || phase.type === "lost";
  // Ticks, picks and an early press belong to the choice that they were made for.
  if (question !== JSON.stringify(choice) && !sent) {
    setQuestion(JSON.stringify(choice));
    setSelection(undefined);
    setPhase({ type: "choosing" });
  }
  const asked = JSON.parse(question);
  const chosen = selection && toParams(selection);
  // With every file ticked again, the paths are still only those that were asked about.
  const params: Params<M> = {
    ...asked,
    ...keepingProcesses(threadId),
    ...(ending.length > 0 && { endProcesses: ending }),
    ...(chosen && { ...chosen, paths: chosen.paths ?? asked.paths }),
  };
  const preview = useCall(method, params);
  // A file that a process writes to stays while that runs, so the plan is asked for again with the ticks that it gave.
  const ticked = endingIds(preview.latest, stops);
  if (ticked.join() !== ending.join() && !sent) setEnding(ticked);
  const [answered, setAnswered] = useState<string>();
  if (preview.result && answered !== question) setAnswered(question);
  const awaitsTicks = answered === question && !preview.result && !preview.error;
  // The plan that was sent stays on screen until its outcome is known.
  const [sentPlan, setSentPlan] = useState<Result<M>>();

  function refresh(notice?: Notice) {
    setPhase({ type: "choosing", notice });
    preview.reload();
  }

  async function apply(plan: Result<M>) {
    const { previewId } = plan;
    const finish = (applied: Result<M>) => {
      offerRestarts(threadId, applied.processes);
      onApplied(applied);
    };
    const move = { threadId, plan, cuts: cutsBefore?.(plan), connection: connectionOf(findComputer(computer)) };
    setSentPlan(plan);
    setPhase({ type: "applying" });
    try {
      // A move takes and gives what its preview does.
      finish(await call(APPLY[method] as string as M, { ...params, previewId }));
    } catch (thrown) {
      const refusal = toApiError(thrown);
      // A plan is applied only with no collision open, so one is news too.
      if (refusal.data.code === "stalePreview" || refusal.data.code === "conflict") refresh("stale");
      else if (!isLinkLost(refusal)) setPhase({ type: "choosing", refusal });
      else {
        setPhase({ type: "lost" });
        const outcome = await findOutcome(move);
        if (outcome === "done") return finish(plan);
        // The dialog may have been closed by now.
        showToast({ text: describeFailure(outcome, done), plain: true });
        if (outcome === "notDone") refresh("notDone");
        else setPhase({ type: "choosing", refusal });
      }
    }
  }

  const previewSettled = useEffectEvent(() => {
    if (phase.type !== "confirmed") return;
    const plan = preview.result;
    if (!plan) setPhase({ type: "choosing" });
    else if (hasNewConcerns(plan, phase.seen, stops) || isUnexpected?.(plan, phase.seen))
      setPhase({ type: "choosing", notice: "unseen" });
    else apply(plan);
  });
  useEffect(() => {
    if (!preview.loading) previewSettled();
  }, [preview.loading]);

  // A thread that starts or stops working can raise or lift a warning or a refusal.
  const workChanged = useEffectEvent(
    () => phase.type === "choosing" && !(phase.refusal && isLinkLost(phase.refusal)) && refresh(phase.notice),
  );
  useEffect(
    () => useThreads.subscribe((now, before) => working(now, computer) !== working(before, computer) && workChanged()),
    [computer],
  );
  useNotification(
    ({ method, params }) => method === "process/changed" && params.threadId === threadId && workChanged(),
  );

  const notice = phase.type === "choosing" ? phase.notice : undefined;
  // A refresh leaves the plan on screen, unless it is known to be stale.
  const exact = preview.loading && notice === "stale" ? undefined : preview.result;
  const canPressEarly = !preview.error && notice !== "stale" && (awaitsTicks || Boolean(isUnexpected ?? selection));
  const lost = phase.type === "lost";
  const canConfirm = !lost && (exact ? exact.conflicts.length === 0 : canPressEarly);

  return {
    computer,
    done,
    plan: lost ? sentPlan : (exact ?? (selection || awaitsTicks ? preview.latest : undefined)),
    latest: preview.latest,
    selection,
    stops,
    refusal: (phase.type === "choosing" && phase.refusal) || (lost ? undefined : preview.error),
    notice,
    canConfirm,
    busy: phase.type !== "choosing" && !lost,
    lost,
    applying: phase.type === "applying",
    retry: () => refresh(),
    select(selected) {
      if (sent) return;
      setSelection(selected);
      setPhase({ type: "choosing" });
    },
    setStop(processId, stop) {
      if (sent) return;
      setStops(new Map(stops).set(processId, stop));
      setPhase({ type: "choosing" });
    },
    spanIfTaken: async (path) => (await call(method, { ...params, paths: [path], picks: { [path]: "take" } })).span,
    confirm() {
      if (phase.type !== "choosing" || !canConfirm) return;
      if (exact) apply(exact);
      else setPhase({ type: "confirmed", seen: preview.latest });
    },
  };
}

function working({ threads }: ReturnType<typeof useThreads.getState>, computer: ComputerId): string | undefined {
  return threads
    ?.flatMap(({ id, working }) => (working && computerOf(id) === computer ? [id] : []))
    .sort()
    .join();
}
