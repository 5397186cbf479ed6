import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { LineDialog } from "../parts/LineDialog";
import { showDialog } from "../parts/overlays/dialogs";

export function showRenameBranch({ id: threadId, title, branch, worktree }: ThreadSummary) {
  showDialog((close) => (
    <LineDialog
      title="Rename branch"
      subtitle={title}
      label="Branch"
      help="The worktree’s folder keeps its name, and so does a branch that you have pushed."
      initial={branch ?? worktree?.branch}
      confirmLabel="Rename"
      submit={(name) => call("git/renameBranch", { threadId, name })}
      onClose={close}
    />
  ));
}
