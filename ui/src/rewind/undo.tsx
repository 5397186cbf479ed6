import { call } from "../api/backend";
import type { ThreadId, UndoPlan } from "../api/generated";
import { useAction } from "../api/useAction";
import { Callout } from "../components/Callout";
import { count } from "../lib/format";
import { Dialog } from "../overlays/Dialog";
import { type DialogProps, showDialog } from "../overlays/dialogs";
import { hideToast, showToast } from "../overlays/toast";
import { attempt } from "../refusals/attempt";
import { Refusal } from "../refusals/Refusal";
import { Effects } from "./Effects";

// Rewinds stack, so a second request during the first would undo the rewind before it too.
const underWay = new Set<ThreadId>();

/** Undoes the thread's newest rewind. It asks first only if that would take edits away or end background work. */
export function undoRewind(threadId: ThreadId) {
  return attempt("Could not undo the rewind", async () => {
    if (underWay.has(threadId)) return;
    underWay.add(threadId);
    showToast({ text: "Undoing the rewind…", busy: true });
    try {
      const plan = await call("rewind/previewUndo", { threadId });
      if (plan.editedSince.length + plan.ends.length === 0) return await undo(threadId);
      hideToast();
      showDialog((close) => <UndoDialog threadId={threadId} plan={plan} onClose={close} />);
    } catch (thrown) {
      hideToast();
      throw thrown;
    } finally {
      underWay.delete(threadId);
    }
  });
}

async function undo(threadId: ThreadId) {
  await call("rewind/undo", { threadId });
  showToast({ text: "The files are as they were before the rewind." });
}

function UndoDialog({ threadId, plan, onClose }: DialogProps & { threadId: ThreadId; plan: UndoPlan }) {
  const { run, busy, error } = useAction();
  return (
    <Dialog
      title="Undo the rewind?"
      size="large"
      locked={busy}
      confirm={{ label: "Undo rewind", run: () => run(() => undo(threadId).then(onClose)), busy }}
      onClose={onClose}
    >
      <p>The whole folder returns to how it stood just before the rewind. The turns that left do not come back.</p>
      {plan.editedSince.length > 0 && (
        <Callout tone="warning">
          This takes away the edits made to {count(plan.editedSince.length, "file")} since the rewind.
        </Callout>
      )}
      {error && <Refusal error={error} />}
      <Effects {...plan} />
    </Dialog>
  );
}
