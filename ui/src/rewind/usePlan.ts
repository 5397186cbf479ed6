import { useEffect, useEffectEvent, useState } from "react";
import { call, type Params, type Result } from "../api/backend";
import { toApiError } from "../api/errors";
import type { ApiError, FilePlan, Span } from "../api/generated";
import { useCall } from "../api/useCall";
import { useThreads } from "../parts/threads/store";
import { hasNewConcerns } from "./plan";
import { type Selection, toParams } from "./selection";

/** For each preview, the call that carries it out. */
const APPLY = {
  "rewind/preview": "rewind/apply",
  "rewind/previewUndo": "rewind/undo",
  "rewind/previewBringBack": "rewind/bringBack",
  "restore/preview": "restore/apply",
  "worktree/previewBringIn": "worktree/bringIn",
} as const;

type Preview = keyof typeof APPLY;

type Phase<P> =
  | { type: "choosing"; notice?: Notice; refusal?: ApiError }
  /** The button was pressed before the plan for the choice had come. `seen` is the plan that the user knew of then. */
  | { type: "confirmed"; seen?: P }
  | { type: "applying" };

/** Why a press did nothing: the plan had changed, or it held more than the user had seen. */
export type Notice = "stale" | "unseen";

export interface Planning<P extends FilePlan = FilePlan> {
  /** The plan for the present choice. While only a tick or a pick is being worked out, the one before. */
  plan?: P;
  /** The last plan for any choice: its question and its warnings hold for all of them. */
  latest?: P;
  selection?: Selection;
  refusal?: ApiError;
  notice?: Notice;
  canConfirm: boolean;
  busy: boolean;
  applying: boolean;
  retry: () => void;
  select: (selection: Selection) => void;
  /** What taking the whole of a colliding file would do to it. */
  spanIfTaken: (path: string) => Promise<Span | null>;
  confirm: () => void;
}

/**
 * Previews a move of files, and applies only a plan that came from the user's choices. Given `isUnexpected`, the
 * button can be pressed before any plan has come.
 */
export function usePlan<M extends Preview>(
  method: M,
  choice: Params<M>,
  onApplied: (plan: Result<M>) => void,
  isUnexpected?: (plan: Result<M>, seen?: Result<M>) => boolean,
): Planning<Result<M>> {
  const [phase, setPhase] = useState<Phase<Result<M>>>({ type: "choosing" });
  const [selection, setSelection] = useState<Selection>();
  const [question, setQuestion] = useState(JSON.stringify(choice));
  // Ticks, picks and an early press belong to the choice that they were made for.
  if (question !== JSON.stringify(choice) && phase.type !== "applying") {
    setQuestion(JSON.stringify(choice));
    setSelection(undefined);
    setPhase({ type: "choosing" });
  }
  const params: Params<M> = { ...JSON.parse(question), ...(selection && toParams(selection)) };
  const preview = useCall(method, params);

  function refresh(notice?: Notice) {
    setPhase({ type: "choosing", notice });
    preview.reload();
  }

  async function apply({ previewId }: FilePlan) {
    setPhase({ type: "applying" });
    try {
      // A move takes and gives what its preview does.
      onApplied(await call(APPLY[method] as string as M, { ...params, previewId }));
    } catch (thrown) {
      const refusal = toApiError(thrown);
      // A plan is applied only with no collision open, so one is news too.
      if (refusal.data.code === "stalePreview" || refusal.data.code === "conflict") refresh("stale");
      else setPhase({ type: "choosing", refusal });
    }
  }

  const previewSettled = useEffectEvent(() => {
    if (phase.type !== "confirmed") return;
    const plan = preview.result;
    if (!plan) setPhase({ type: "choosing" });
    else if (hasNewConcerns(plan, phase.seen) || isUnexpected?.(plan, phase.seen))
      setPhase({ type: "choosing", notice: "unseen" });
    else apply(plan);
  });
  useEffect(() => {
    if (!preview.loading) previewSettled();
  }, [preview.loading]);

  // A thread that starts or stops working can raise or lift a warning or a refusal.
  const workChanged = useEffectEvent(() => phase.type === "choosing" && refresh(phase.notice));
  useEffect(() => useThreads.subscribe((now, before) => working(now) !== working(before) && workChanged()), []);

  const notice = phase.type === "choosing" ? phase.notice : undefined;
  // A refresh leaves the plan on screen, unless it is known to be stale.
  const exact = preview.loading && notice === "stale" ? undefined : preview.result;
  const canPressEarly = !preview.error && notice !== "stale" && Boolean(isUnexpected ?? selection);
  const canConfirm = exact ? exact.conflicts.length === 0 : canPressEarly;

  return {
    plan: exact ?? (selection && preview.latest),
    latest: preview.latest,
    selection,
    refusal: (phase.type === "choosing" && phase.refusal) || preview.error,
    notice,
    canConfirm,
    busy: phase.type !== "choosing",
    applying: phase.type === "applying",
    retry: () => refresh(),
    select(chosen) {
      if (phase.type === "applying") return;
      setSelection(chosen);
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

function working({ threads }: ReturnType<typeof useThreads.getState>): string | undefined {
  return threads
    ?.flatMap(({ id, working }) => (working ? [id] : []))
    .sort()
    .join();
}
