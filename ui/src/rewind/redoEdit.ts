import { call } from "../api/calls";
import type { FilePlan, ThreadId, UndoneEdit } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { hideToast, showToast } from "../parts/overlays/toast";
import { keepingProcesses } from "../parts/processes/store";
import { summaryOf } from "../parts/threads/store";
import { showRestore } from "./RestoreDialog";

type Undo = NonNullable<UndoneEdit["undo"]>;

function paramsOf(threadId: ThreadId, { stateId, paths }: Undo) {
  return { threadId, stateId, paths: paths ?? undefined, ...keepingProcesses(threadId) };
}

/** Nothing if it is refused. The dialog shows a refusal, with its way out. */
function previewRedo(threadId: ThreadId, undo: Undo) {
  return call("restore/preview", paramsOf(threadId, undo)).catch(() => undefined);
}

/** Stands for the bytes that taking it back now would replace. Nothing if they are not known. */
export async function versionToRedo(threadId: ThreadId, undo: Undo): Promise<string | undefined> {
  return versionIn(threadId, await previewRedo(threadId, undo));
}

async function versionIn(threadId: ThreadId, plan: FilePlan | undefined): Promise<string | undefined> {
  const [span, path] = [plan?.span, plan?.files.length === 1 && plan.files[0]?.path];
  if (!span || !path) return undefined;
  return (await call("diff/file", { computer: computerOf(threadId), span, path }).catch(() => undefined))?.version;
}

/**
 * Takes an undone edit or a discard back, and says `done`. If more than that would happen, the restore dialog shows it
 * first. A discard is itself an edit outside the turns, so it brings its `versionToRedo` from just after it.
 */
export async function redoEdit(
  threadId: ThreadId,
  undo: Undo,
  done: string,
  discard?: { label: string; version?: string },
) {
  hideToast();
  const [{ stateId }, params] = [undo, paramsOf(threadId, undo)];
  const [history, plan] = await Promise.all([call("history/read", { threadId }), previewRedo(threadId, undo)]);
  const state = history.states.find(({ id }) => id === stateId);
  const untouched =
    state &&
    plan &&
    (discard
      ? discard.version !== undefined && discard.version === (await versionIn(threadId, plan))
      : history.turns.every(({ startedAt }) => startedAt < state.at) &&
        !plan.files.some(({ outsideTurns }) => outsideTurns));
  if (untouched && [plan.warnings, plan.ends, plan.conflicts, plan.skipped].every(({ length }) => length === 0)) {
    await call("restore/apply", { ...params, previewId: plan.previewId });
    return showToast({ text: done });
  }
  const thread = summaryOf(threadId);
  if (thread)
    showRestore(thread, state ?? { id: stateId, label: discard?.label ?? "Before undoing an edit" }, params.paths);
}
