import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { call } from "../api/calls";
import type { QueuedPrompt, ThreadId } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { returnToDraft } from "../parts/drafts/store";
import { focusAtEnd, focusComposer } from "../parts/lib/focus";
import { isComposing, isSendKey } from "../parts/lib/keys";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./Queue.module.css";

interface Props {
  threadId: ThreadId;
  prompt: QueuedPrompt;
  onClose: () => void;
}

export function PromptEditor({ threadId, prompt, onClose }: Props) {
  const [text, setText] = useState(prompt.text);
  const { run, busy, error } = useAction();
  const unsaved = useRef<string>(undefined);

  // The prompt's turn can start in the middle of an edit, which takes the editor away.
  useEffect(
    () => () => {
      if (!unsaved.current) return;
      returnToDraft(threadId, unsaved.current);
      showToast({ text: "Your unsaved edit of the queued prompt is in its thread’s composer." });
    },
    [threadId],
  );

  function close() {
    unsaved.current = undefined;
    onClose();
    focusComposer();
  }

  const save = () => run(() => call("queue/edit", { threadId, turnId: prompt.turnId, text }).then(close));

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && !isComposing(event)) close();
    if (!isSendKey(event)) return;
    event.preventDefault();
    save();
  }

  return (
    <div className={styles.editor}>
      <textarea
        ref={focusAtEnd}
        aria-label="Queued prompt"
        dir="auto"
        rows={3}
        value={text}
        onChange={({ target: { value } }) => {
          setText(value);
          unsaved.current = value === prompt.text ? undefined : value;
        }}
        onKeyDown={onKeyDown}
      />
      {error && <Refusal error={error} />}
      <footer>
        <Button small onClick={close}>
          Cancel
        </Button>
        <Button small look="primary" busy={busy} onClick={save}>
          Save
        </Button>
      </footer>
    </div>
  );
}
