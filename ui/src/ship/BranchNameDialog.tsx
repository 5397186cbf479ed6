import { useState } from "react";
import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { Field } from "../parts/components/Fields";
import { LineDialog } from "../parts/LineDialog";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import { StepProgress } from "./StepProgress";
import { readStatus, statusOf } from "./status";
import { branchNameFrom } from "./words";

export function showRenameBranch({ id: threadId, title, branch, worktree }: ThreadSummary) {
  showDialog((close) => (
    <LineDialog
      title="Rename branch"
      subtitle={title}
      label="Branch"
      help={
        worktree
          ? "The worktree’s folder keeps its name, and so does a branch that you have pushed."
          : "If you have pushed it, the remote’s branch keeps its name."
      }
      initial={statusOf(threadId)?.branch ?? branch ?? worktree?.branch}
      confirmLabel="Rename"
      submit={(name) => call("git/renameBranch", { threadId, name }).then(() => void readStatus(threadId))}
      onClose={close}
    />
  ));
}

export function showNewBranch(thread: ThreadSummary) {
  showDialog((close) => <NewBranchDialog thread={thread} onClose={close} />);
}

/** Not a `LineDialog`, since a hook can hold it up and has to be stopped from here. */
function NewBranchDialog({ thread: { id: threadId, title }, onClose }: DialogProps & { thread: ThreadSummary }) {
  const [typed, setTyped] = useState(() => branchNameFrom(title));
  const { run, busy, error } = useAction();
  const name = typed.trim();

  async function make() {
    await call("git/branch", { threadId, name }).finally(() => void readStatus(threadId));
    onClose();
    showToast({ text: `You are on the new branch ${name}.` });
  }
  return (
    <Dialog
      title="New branch"
      subtitle={title}
      locked={busy}
      confirm={{ label: "Make the branch", run: () => run(make), busy, disabled: !name }}
      onClose={onClose}
    >
      <Field
        label="Branch"
        help="It starts at the current commit, and this folder switches to it. No file changes."
        dir="auto"
        data-initial-focus
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {busy && <StepProgress threadId={threadId} />}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
