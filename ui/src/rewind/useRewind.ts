import { useEffect, useEffectEvent, useState } from "react";
import { call } from "../api/backend";
import { toApiError } from "../api/errors";
import type { ApiError, Plan, Scope, ThreadId, TurnId } from "../api/generated";
import { useCall } from "../api/useCall";
import { useThreads } from "../threads/store";
import { holdsSurprise } from "./plan";

type Phase =
  | { type: "choosing"; notice?: string; refusal?: ApiError }
  /** Rewind was pressed before the plan for the choice had come. `seen` is the plan that the user knew of then. */
  | { type: "confirmed"; seen?: Plan }
  | { type: "applying" };

const STALE = "Things changed after this was worked out, so nothing was rewound. Here is the plan as it stands now.";
const UNSEEN = "Nothing was rewound yet: there is more to this than you had seen. Check it, then press Rewind.";

/** Previews a rewind for the user's choice, and applies only a plan that came from that choice. */
export function useRewind(
  threadId: ThreadId,
  turnId: TurnId,
  before: boolean | undefined,
  onApplied: (plan: Plan) => void,
) {
  const [scope, setScope] = useState<Scope>();
  const [phase, setPhase] = useState<Phase>({ type: "choosing" });
  const preview = useCall("rewind/preview", { threadId, turnId, before, scope });

  function refresh(notice?: string) {
    setPhase({ type: "choosing", notice });
    preview.reload();
  }

  async function apply({ previewId }: Plan) {
    setPhase({ type: "applying" });
    try {
      onApplied(await call("rewind/apply", { threadId, turnId, before, scope, previewId }));
    } catch (thrown) {
      const refusal = toApiError(thrown);
      if (refusal.data.code === "stalePreview") refresh(STALE);
      else setPhase({ type: "choosing", refusal });
    }
  }

  const previewSettled = useEffectEvent(() => {
    if (phase.type !== "confirmed") return;
    if (!preview.result) setPhase({ type: "choosing" });
    else if (holdsSurprise(preview.result, scope, phase.seen)) setPhase({ type: "choosing", notice: UNSEEN });
    else apply(preview.result);
  });
  useEffect(() => {
    if (!preview.loading) previewSettled();
  }, [preview.loading]);

  // A thread that starts or stops working can raise or lift a warning or a refusal.
  const workChanged = useEffectEvent(() => phase.type === "choosing" && refresh(phase.notice));
  useEffect(() => useThreads.subscribe((now, before) => working(now) !== working(before) && workChanged()), []);

  const notice = phase.type === "choosing" ? phase.notice : undefined;
  // A refresh leaves the plan on screen, unless it is known to be stale.
  const plan = preview.loading && notice === STALE ? undefined : preview.result;
  const canConfirm = plan !== undefined || (!preview.error && notice !== STALE);

  return {
    scope,
    /** The plan for the present choice. */
    plan,
    /** The last plan for any choice: its question and its warnings hold for all of them. */
    latest: preview.latest,
    refusal: (phase.type === "choosing" && phase.refusal) || preview.error,
    notice,
    /** False if there is no plan to wait for, or if the last one turned out wrong and the next must be seen first. */
    canConfirm,
    busy: phase.type !== "choosing",
    applying: phase.type === "applying",
    retry: () => refresh(),
    choose(chosen: Scope | undefined) {
      if (phase.type === "applying") return;
      setScope(chosen);
      setPhase({ type: "choosing" });
    },
    confirm() {
      if (phase.type !== "choosing" || !canConfirm) return;
      if (plan) apply(plan);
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
