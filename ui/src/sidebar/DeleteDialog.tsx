import { call } from "../api/backend";
import type { ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { setDraft } from "../composer/drafts";
import { Dialog } from "../overlays/Dialog";
import type { DialogProps } from "../overlays/dialogs";
import { Refusal } from "../refusals/Refusal";
import { useThreads } from "../threads/store";

export function DeleteDialog({ thread, onClose }: DialogProps & { thread: ThreadSummary }) {
  const { run, busy, error } = useAction();
  const hasSubThreads = useThreads(({ threads }) => threads?.some(({ parentId }) => parentId === thread.id));

  async function remove() {
    await call("thread/delete", { threadId: thread.id });
    setDraft(thread.id, "");
    onClose();
  }

  return (
    <Dialog
      title="Delete this thread?"
      subtitle={thread.title}
      locked={busy}
      confirm={{ label: "Delete", run: () => run(remove), danger: true, busy }}
      onClose={onClose}
    >
      <p>Its conversation, its slate and its checkpoints go for good. The folder and its files are not touched.</p>
      {hasSubThreads && <p>The threads under it stay.</p>}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
