// Making, tagging and deleting named checkpoints.

import { call } from "../api/calls";
import type { KeptState, ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { LineDialog } from "../parts/LineDialog";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";

export async function nameCheckpoint({ id: threadId }: ThreadSummary, name: string) {
  const { label } = await call("checkpoint/create", { threadId, name });
  showToast({ text: `The checkpoint “${label}” is in the Time Machine.` });
}

export function showNameCheckpoint(thread: ThreadSummary) {
  showDialog((close) => (
    <LineDialog
      title="Name a checkpoint"
      label="Name"
      help="It holds the folder as it is now, except what git ignores, and is kept until you delete it."
      confirmLabel="Save checkpoint"
      submit={(name) => nameCheckpoint(thread, name)}
      onClose={close}
    />
  ));
}

export function showTagCheckpoint({ id: threadId }: ThreadSummary, { id: stateId, label }: KeptState) {
  async function save(tag: string) {
    await call("checkpoint/tag", { threadId, stateId, tag });
    showToast({ text: `The project has the tag ${tag}.` });
  }
  showDialog((close) => (
    <LineDialog
      title="Save as git tag"
      subtitle={label}
      label="Tag"
      help="This makes a new commit on top of HEAD, and tags it. Your branch, index and files stay as they are."
      initial={label.match(/[\p{L}\p{M}\p{N}]+(\.\d+)*/gu)?.join("-")}
      confirmLabel="Save tag"
      submit={save}
      onClose={close}
    />
  ));
}

export function showDeleteCheckpoint(thread: ThreadSummary, state: KeptState) {
  showDialog((close) => <DeleteCheckpoint thread={thread} state={state} onClose={close} />);
}

function DeleteCheckpoint({ thread, state, onClose }: DialogProps & { thread: ThreadSummary; state: KeptState }) {
  const { run, busy, error } = useAction();
  const remove = () => run(() => call("checkpoint/delete", { threadId: thread.id, stateId: state.id }).then(onClose));
  return (
    <Dialog
      title="Delete this checkpoint?"
      subtitle={state.label}
      locked={busy}
      confirm={{ label: "Delete checkpoint", run: remove, busy, danger: true }}
      onClose={onClose}
    >
      <p>The files can no longer go back to it. The folder stays as it is, and so does any git tag made from it.</p>
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
