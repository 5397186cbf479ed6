import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { call } from "../api/calls";
import { hasCall, useComputer, useConnection } from "../api/computers";
import { toApiError, unlessLinkError } from "../api/errors";
import type { ApiError, QueuedPrompt, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { setAside } from "../parts/drafts/cleared";
import { focusAtEnd, focusComposer } from "../parts/lib/focus";
import { isComposing, isSendKey } from "../parts/lib/keys";
import { Refusal } from "../parts/refusals/Refusal";
import { type Edit, setEdit } from "./edits";
import styles from "./Queue.module.css";
import { offerBack } from "./remove";
import { unpause } from "./resume";

interface Props {
  threadId: ThreadId;
  prompt: QueuedPrompt;
  edit: Edit;
  takesFocus: boolean;
}

export function PromptEditor({ threadId, prompt: { turnId, waitsFor }, edit, takesFocus }: Props) {
  const { run, busy, error } = useAction();
  const [pauseError, setPauseError] = useState<ApiError>();
  const [warnedAt, setWarnedAt] = useState<string>();
  const isChanged = edit.text !== edit.original && edit.text.trim() !== "";
  const canPause = hasCall(useComputer(computerOf(threadId)), "queue/pause");
  const connection = useConnection(computerOf(threadId));
  // What ends the pause must not overtake it.
  const pausing = useRef<Promise<unknown>>(undefined);

  // Also again, if another client has resumed the queue. Saving ends the pause too.
  const needsPause = canPause && waitsFor !== "edit" && !busy;
  useEffect(() => {
    if (!needsPause || connection === undefined) return;
    pausing.current = call("queue/pause", { threadId, turnId, paused: true }).then(
      () => setPauseError(undefined),
      (thrown) => setPauseError(unlessLinkError(toApiError(thrown))),
    );
  }, [needsPause, waitsFor, connection, threadId, turnId]);

  function close() {
    setEdit(threadId, turnId, undefined);
    focusComposer();
  }

  const save = () =>
    run(async () => {
      await pausing.current;
      await call("queue/edit", { threadId, turnId, text: edit.text });
      close();
    });

  async function cancel() {
    if (isChanged) offerBack(threadId, setAside(threadId, { text: edit.text, images: [] }), "The edit was cancelled.");
    close();
    await pausing.current;
    if (canPause) await unpause(threadId, turnId);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && !isComposing(event) && !event.repeat) {
      // Cancelling lets the old text run, which cannot be taken back.
      if (isChanged && warnedAt !== edit.text) setWarnedAt(edit.text);
      else cancel();
    }
    if (!isSendKey(event)) return;
    event.preventDefault();
    save();
  }

  const refusal = error ?? pauseError;
  return (
    <div className={styles.editor}>
      <textarea
        ref={takesFocus ? focusAtEnd : undefined}
        aria-label="Queued prompt"
        dir="auto"
        rows={2}
        value={edit.text}
        onChange={({ target }) => setEdit(threadId, turnId, { ...edit, text: target.value })}
        onKeyDown={onKeyDown}
      />
      {refusal && <Refusal error={refusal} />}
      <footer>
        <p role="status">{warnedAt === edit.text && "Esc again cancels your edit. Enter saves it."}</p>
        <Button small onClick={cancel}>
          Cancel
        </Button>
        <Button small look="primary" busy={busy} onClick={save}>
          Save
        </Button>
      </footer>
    </div>
  );
}
