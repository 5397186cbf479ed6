import { Undo2 } from "lucide-react";
import { useState } from "react";
import { toApiError } from "../api/errors";
import type { ApiError, ThreadId } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Check } from "../parts/components/Check";
import { Waiting } from "../parts/components/Spinner";
import { count } from "../parts/lib/format";
import { useElapsed } from "../parts/lib/useElapsed";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { hideToast, showToast } from "../parts/overlays/toast";
import { processesOf } from "../parts/processes/store";
import { type AttemptThread, attemptsIn, groupOf, nameOfAttempt } from "../parts/threads/attempts";
import { deleteThread, WhatIsSaved } from "../parts/threads/deleting";
import { useThreads } from "../parts/threads/store";
import { destinationOf } from "../rewind/destination";
import { undoRewind } from "../rewind/undo";
import { OtherAttempt } from "./OtherAttempt";
import styles from "./OtherAttempt.module.css";
import { useLosses } from "./useLosses";

/** It opens by itself, under a pointer or a key that has just confirmed something else. */
const UNREAD_MS = 600;

interface Props extends DialogProps {
  kept: AttemptThread;
  /** The others, as they were when it opened. */
  others: AttemptThread[];
  /** What applying the kept one changed, such as "3 files". */
  moved: string | undefined;
}

export function offerToDeleteOthers(kept: AttemptThread, moved: string | undefined) {
  const others = attemptsIn(groupOf(kept), useThreads.getState().threads).filter(({ id }) => id !== kept.id);
  if (others.length === 0) return;
  // Its Undo could not be pressed under the dialog, which has its own and brings the toast back.
  hideToast();
  showDialog((close) => <DeleteOthersDialog kept={kept} others={others} moved={moved} onClose={close} />);
}

function DeleteOthersDialog({ kept, others, moved, onClose }: Props) {
  const listed = attemptsIn(
    groupOf(kept),
    useThreads((state) => state.threads),
  );
  const [spared, setSpared] = useState<ThreadId[]>([]);
  const [outcomes, setOutcomes] = useState<Record<ThreadId, ApiError | "deleted" | undefined>>({});
  const left = listed.filter(({ id }) => id !== kept.id && outcomes[id] !== "deleted");
  const { findings, loading, reload } = useLosses(left);
  const { run, busy } = useAction();
  const isRead = useElapsed(UNREAD_MS);

  const chosen = left.filter(({ id }) => !spared.includes(id));
  const losses = chosen.flatMap((thread) => {
    const loss = findings?.get(thread.id)?.loss;
    return loss ? { thread, ...loss } : [];
  });
  const withUnsaved = losses.filter(({ unsaved }) => unsaved.length > 0);
  // The tick is for the paths that were listed then. Any further one needs a new tick.
  const [givenUp, setGivenUp] = useState<Map<ThreadId, Set<string>>>();
  const isGivenUp = withUnsaved.every(({ thread, unsaved }) =>
    unsaved.every((path) => givenUp?.get(thread.id)?.has(path)),
  );
  const isKnown = !loading && chosen.length > 0 && losses.length === chosen.length;
  const canDelete = isRead && isKnown && isGivenUp && !chosen.some(({ working }) => working);

  const applied = `${moved ?? "No file"} changed in ${destinationOf(kept)}.`;
  const undo = () => undoRewind(kept.id, "apply");

  function finish(deletedNow = 0) {
    onClose();
    const deleted = others.length - left.length + deletedNow;
    const words = [moved && applied, deleted > 0 && `Deleted ${count(deleted, "other attempt")}.`].filter(Boolean);
    if (words.length > 0)
      showToast({ text: words.join(" "), action: moved ? { label: "Undo Apply", run: undo } : undefined });
  }

  async function remove() {
    let refused = false;
    for (const { thread, removeWorktree, unsaved } of losses) {
      const params = { threadId: thread.id, removeWorktree, discard: unsaved };
      const outcome = await deleteThread(params, processesOf(thread.id)).then(() => "deleted" as const, toApiError);
      refused ||= outcome !== "deleted";
      setOutcomes((all) => ({ ...all, [thread.id]: outcome }));
    }
    if (refused) reload();
    else finish(losses.length);
  }

  function undoInstead() {
    onClose();
    undo();
  }

  const [example] = withUnsaved;
  return (
    <Dialog
      title={others.length === 1 ? "Delete the other attempt?" : "Delete the other attempts?"}
      subtitle={`You kept attempt ${nameOfAttempt(kept)}. ${applied}`}
      size="large"
      locked={busy}
      closeLabel={left.length === others.length ? "Not now" : "Close"}
      aside={
        moved && (
          <Button look="quiet" icon={Undo2} disabled={busy} onClick={undoInstead}>
            Undo Apply
          </Button>
        )
      }
      confirm={{
        label: chosen.length > 0 ? `Delete ${count(chosen.length, "attempt")}` : "Delete",
        run: () => canDelete && run(remove),
        danger: true,
        busy,
        disabled: !busy && !canDelete,
      }}
      onClose={() => finish()}
    >
      {others.map((other) => {
        const thread = left.find(({ id }) => id === other.id);
        const outcome = outcomes[other.id];
        return thread && outcome !== "deleted" ? (
          <OtherAttempt
            key={other.id}
            thread={thread}
            finding={findings?.get(other.id)}
            refusal={outcome}
            chosen={chosen.includes(thread)}
            locked={busy}
            onChoose={(goes) => setSpared(goes ? spared.filter((id) => id !== other.id) : [...spared, other.id])}
            onRetry={reload}
          />
        ) : (
          <p key={other.id} role="status">
            Attempt {nameOfAttempt(other)} was deleted.
          </p>
        );
      })}
      {!findings && <Waiting>Looking over the worktrees…</Waiting>}
      {example?.state && (
        <div className={styles.discard}>
          <WhatIsSaved folder={example.thread.folder} state={example.state} />
          <Check
            type="checkbox"
            label="Discard this unsaved work"
            checked={isGivenUp}
            disabled={busy}
            onChange={({ target }) =>
              setGivenUp(
                target.checked
                  ? new Map(losses.map(({ thread, unsaved }) => [thread.id, new Set(unsaved)]))
                  : undefined,
              )
            }
          />
        </div>
      )}
    </Dialog>
  );
}
