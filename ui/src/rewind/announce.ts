import type { Plan, ThreadId } from "../api/generated";
import { sentence } from "../parts/lib/sentence";
import { showToast } from "../parts/overlays/toast";
import { offerBringBack } from "./BringBackDialog";
import { countMoved } from "./plan";
import { undoRewind } from "./undo";

interface Rewound {
  /** Such as "before turn 3". */
  place: string;
  tookBackMemory?: boolean;
  /** The prompt runs again at once, which ends the right to undo. */
  retried?: boolean;
}

export function announceRewind(threadId: ThreadId, plan: Plan, { place, tookBackMemory, retried }: Rewound) {
  const files = countMoved(plan);
  const problems = plan.warnings.filter(({ code }) => code === "restoreBlocked");
  const memory = tookBackMemory && problems.length === 0 && plan.memory.some(({ collides }) => !collides);
  const sentences = [
    `Rewound to ${place}, and ${files ? `${files} went back` : `no file${memory ? " in the folder" : ""} changed`}.`,
    plan.changesSlate && "The slate went back.",
    memory && "The writes to memory were taken back.",
    ...problems.map(({ message }) => sentence(message)),
  ];
  const text = sentences.filter(Boolean).join(" ");
  if (retried) return showToast({ text });
  showToast({
    text,
    action: files ? { label: "Undo rewind", run: () => undoRewind(threadId) } : undefined,
    otherAction: plan.turnsCut > 0 || plan.changesSlate ? offerBringBack(threadId, plan.turnsCut > 0) : undefined,
  });
}
