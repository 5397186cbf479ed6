import { useEffect, useId, useRef, useState } from "react";
import type { ThreadId } from "../api/generated";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { appendParagraph } from "../parts/drafts/store";
import { isComposing, isSendKey } from "../parts/lib/keys";
import { useSummary } from "../parts/threads/store";
import styles from "./ChangesPane.module.css";
import { type Excerpt, placeOf, writeComment } from "./comment";

/** Takes a comment on some lines to the composer. Choosing other lines meanwhile keeps the words. */
export function CommentForm({
  threadId,
  excerpt,
  onClose,
}: {
  threadId: ThreadId;
  excerpt: Excerpt;
  onClose: () => void;
}) {
  const id = useId();
  const [words, setWords] = useState("");
  const [opener] = useState(document.activeElement);
  const field = useRef<HTMLTextAreaElement>(null);
  const agent = useSummary(threadId)?.agent;
  useEffect(() => {
    if (excerpt) field.current?.focus();
  }, [excerpt]);

  function close() {
    onClose();
    if (opener instanceof HTMLElement) opener.focus();
  }

  function add() {
    if (!words.trim()) return;
    const comment = writeComment(excerpt, words);
    // A shell would run the quoted lines, and take each `>` as a file to overwrite.
    appendParagraph(threadId, agent && AGENTS[agent].runsScripts ? comment.replace(/^/gm, "# ") : comment);
    close();
  }

  return (
    <div className={styles.form}>
      <label className="one-line" htmlFor={id}>{`Comment on ${placeOf(excerpt)}`}</label>
      <textarea
        id={id}
        ref={field}
        rows={2}
        dir="auto"
        value={words}
        onChange={(event) => setWords(event.target.value)}
        onKeyDown={(event) => {
          if (isSendKey(event)) add();
          else if (event.key === "Escape" && !isComposing(event)) close();
          else return;
          event.preventDefault();
        }}
      />
      <footer>
        <Button small onClick={close}>
          Cancel
        </Button>
        <Button small look="primary" disabled={!words.trim()} onClick={add}>
          Add to the prompt
        </Button>
      </footer>
    </div>
  );
}
