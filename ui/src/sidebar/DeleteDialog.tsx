import { useEffect, useEffectEvent, useState } from "react";
import { hasCall, useComputer } from "../api/computers";
import { isLinkLost } from "../api/errors";
import type { ThreadSummary, WorktreeState } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { Callout } from "../parts/components/Callout";
import { Check } from "../parts/components/Check";
import { PathList } from "../parts/components/PathList";
import { Waiting } from "../parts/components/Spinner";
import { count } from "../parts/lib/format";
import { useElapsed } from "../parts/lib/useElapsed";
import { Dialog } from "../parts/overlays/Dialog";
import type { DialogProps } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { useProcesses } from "../parts/processes/store";
import { Refusal } from "../parts/refusals/Refusal";
import { deleteThread, LeftRunning, WhatIsSaved } from "../parts/threads/deleting";
import { announceDeletion } from "../parts/threads/store";
import { destinationOf } from "../rewind/destination";

export function DeleteDialog({ thread, onClose }: DialogProps & { thread: ThreadSummary }) {
  const threadId = thread.id;
  const { run, busy, error } = useAction();
  const inspection = useCall("worktree/inspect", thread.worktree && { threadId });
  const [removeWorktree, setRemoveWorktree] = useState(false);
  // An older host would refuse the parameter. It is known by a call that came with it.
  const foreseesRemoval = hasCall(useComputer(computerOf(threadId)), "process/list");
  const preview = useCall("thread/previewDelete", {
    threadId,
    removeWorktree: (foreseesRemoval && removeWorktree) || undefined,
  });
  const processes = useProcesses(threadId);
  // The list that the user agreed to lose. A later reading is another list, and needs its own tick.
  const [givenUp, setGivenUp] = useState<string[]>();
  const unsaved = (removeWorktree && inspection.latest?.unsaved) || [];

  // The preview is read again once the link is back, which tells what became of a delete whose answer was lost.
  const isGone = preview.error?.data.code === "notFound";
  const finish = useEffectEvent(() => {
    if (error && isLinkLost(error)) announceDeletion(threadId);
    onClose();
    showToast({ text: `“${thread.title}” was deleted.` });
  });
  useEffect(() => {
    if (isGone) finish();
  }, [isGone]);

  const slow = useElapsed(150);
  // Opened whole if it can be, so that its buttons do not move under the pointer.
  if (isGone || (!slow && (preview.loading || inspection.loading))) return null;

  async function remove() {
    try {
      await deleteThread({ threadId, removeWorktree, discard: givenUp }, processes);
    } catch (thrown) {
      inspection.reload();
      throw thrown;
    }
    onClose();
  }

  return (
    <Dialog
      title="Delete this thread?"
      subtitle={thread.title}
      locked={busy}
      confirm={{
        label: "Delete",
        run: () => run(remove),
        danger: true,
        busy,
        disabled: !preview.result || (unsaved.length > 0 && givenUp !== unsaved),
      }}
      onClose={onClose}
    >
      {preview.latest && !preview.error && <p>{preview.latest.note}</p>}
      <LeftRunning processes={processes} />
      {preview.loading && !preview.latest && <Waiting>Counting what goes with it…</Waiting>}
      {preview.error && <Refusal error={preview.error} onRetry={preview.reload} />}
      {inspection.loading && !inspection.latest && <Waiting>Looking over its worktree…</Waiting>}
      {inspection.error && <Refusal error={inspection.error} onRetry={inspection.reload} />}
      {inspection.latest && (
        <Check
          type="checkbox"
          label="Also remove its worktree"
          description={describe(thread, inspection.latest)}
          disabled={inspection.latest.others.length > 0 && !removeWorktree}
          checked={removeWorktree}
          onChange={({ target }) => setRemoveWorktree(target.checked)}
        />
      )}
      {unsaved.length > 0 && (
        <>
          <Callout tone="warning" urgent>
            This exists only in the worktree:
          </Callout>
          <PathList rows={unsaved.map((path) => ({ path }))} />
          {inspection.latest && <WhatIsSaved folder={thread.folder} state={inspection.latest} />}
          <Check
            type="checkbox"
            label="Discard this unsaved work"
            checked={givenUp === unsaved}
            onChange={({ target }) => setGivenUp(target.checked ? unsaved : undefined)}
          />
        </>
      )}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}

function describe(thread: ThreadSummary, state: WorktreeState): string {
  // An older host does not tell what was brought in.
  const { worktree, isMissing, unsaved, broughtIn = [], others } = state;
  if (others.length > 0)
    return `The worktree cannot be removed, because it is still needed by ${others.map(({ title }) => `“${title}”`).join(", ")}.`;
  if (isMissing) {
    return `The worktree is not at ${worktree.root}. If you moved it, locate it first. Otherwise git forgets it, and what is staged there is lost.`;
  }
  return [
    `This deletes the folder ${worktree.root}. The branch ${worktree.branch} is deleted too, if it is merged.`,
    unsaved.length > 0 ? "It holds unsaved work." : "It holds nothing unsaved.",
    broughtIn.length > 0 && `Its changes to ${count(broughtIn.length, "file")} are in ${destinationOf(thread)} too.`,
  ]
    .filter(Boolean)
    .join(" ");
}
