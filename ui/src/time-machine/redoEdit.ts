import { call } from "../api/calls";
import type { ThreadId, UndoneEdit } from "../api/generated";
import { hideToast, showToast } from "../parts/overlays/toast";
import { keepingProcesses } from "../parts/processes/store";
import { summaryOf } from "../parts/threads/store";
import { showRestore } from "../rewind/RestoreDialog";

type Undo = NonNullable<UndoneEdit["undo"]>;

/** Takes Undo last edit back, and says `done`. If more than that would happen, the restore dialog shows it first. */
export async function redoEdit(threadId: ThreadId, { stateId, paths }: Undo, done: string) {
  hideToast();
  const params = { threadId, stateId, paths: paths ?? undefined, ...keepingProcesses(threadId) };
  const [history, plan] = await Promise.all([
    call("history/read", { threadId }),
    // The dialog shows a refusal, with its way out.
    call("restore/preview", params).catch(() => undefined),
  ]);
  const state = history.states.find(({ id }) => id === stateId);
  const untouched =
    state &&
    plan &&
    history.turns.every(({ startedAt }) => startedAt < state.at) &&
    !plan.files.some(({ outsideTurns }) => outsideTurns);
  if (untouched && [plan.warnings, plan.ends, plan.conflicts, plan.skipped].every(({ length }) => length === 0)) {
    await call("restore/apply", { ...params, previewId: plan.previewId });
    return showToast({ text: done });
  }
  const thread = summaryOf(threadId);
  if (thread) showRestore(thread, state ?? { id: stateId, label: "Before undoing an edit" }, params.paths);
}
