import { ArrowUp, CircleStop } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { call } from "../api/backend";
import { toApiError } from "../api/errors";
import type { ApiError, ThreadSummary } from "../api/generated";
import { Button } from "../components/Button";
import { attempt } from "../refusals/attempt";
import { Refusal } from "../refusals/Refusal";
import { AGENTS } from "../threads/agents";
import styles from "./Composer.module.css";
import { returnToDraft, setDraft, useDraft } from "./drafts";

/** WebKit ends a composition before it reports the Enter that ended it, and then marks the key only by this code. */
const IME_KEY_CODE = 229;

interface Props {
  thread: ThreadSummary;
  /** Who will get the prompt. */
  caption: string;
  onSend: () => void;
}

export function Composer({ thread: { id: threadId, agent, working }, caption, onSend }: Props) {
  const text = useDraft(threadId);
  const [error, setError] = useState<ApiError>();
  const field = useRef<HTMLTextAreaElement>(null);
  const { placeholder, runsScripts } = AGENTS[agent];

  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, []);

  async function send() {
    if (!text.trim()) return;
    // Cleared at once, so that the next prompt can be typed while this one is on its way.
    setDraft(threadId, "");
    setError(undefined);
    field.current?.focus();
    onSend();
    try {
      await call("turn/start", { threadId, text });
    } catch (thrown) {
      returnToDraft(threadId, text);
      setError(toApiError(thrown));
    }
  }

  function sendOnEnter(event: KeyboardEvent) {
    const composing = event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE;
    if (event.key !== "Enter" || event.shiftKey || composing) return;
    event.preventDefault();
    send();
  }

  const stop = () => attempt("Could not stop the turn", () => call("turn/stop", { threadId }));

  return (
    <>
      {error && <Refusal error={error} />}
      <div className={styles.composer}>
        <div className={styles.field} data-script={runsScripts} data-text={text}>
          <textarea
            ref={field}
            aria-label="Prompt"
            data-resting-focus
            dir={runsScripts ? "ltr" : "auto"}
            rows={1}
            placeholder={placeholder}
            spellCheck={!runsScripts}
            autoCorrect="off"
            autoCapitalize="off"
            value={text}
            onChange={(event) => setDraft(threadId, event.target.value)}
            onKeyDown={sendOnEnter}
          />
        </div>
        <div className={styles.bar}>
          <p className="one-line">{caption}</p>
          {text && <p className={`${styles.keys} one-line`}>Shift+Enter for a new line</p>}
          {working && (
            <Button small icon={CircleStop} onClick={stop}>
              Stop
            </Button>
          )}
          <Button small look="primary" icon={ArrowUp} disabled={!text.trim()} onClick={send}>
            {working ? "Queue" : "Send"}
          </Button>
        </div>
      </div>
    </>
  );
}
