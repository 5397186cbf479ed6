import { type Ref, useId } from "react";
import type { ThreadId } from "../api/generated";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { useKept } from "../parts/drafts/kept";
import { appendParagraph } from "../parts/drafts/store";
import { isComposing, isSendKey } from "../parts/lib/keys";
import { useSummary } from "../parts/threads/store";
import styles from "./ChangesPane.module.css";
import { type Excerpt, writeComment } from "./comment";

interface Props {
  threadId: ThreadId;
  excerpt: Excerpt;
  field: Ref<HTMLTextAreaElement>;
  onClose: () => void;
}

/** Takes a comment on some lines to the composer. Choosing other lines keeps the words, and so does Escape. */
export function CommentForm({ threadId, excerpt, field, onClose }: Props) {
  const id = useId();
  const [words, setWords, forgetWords] = useKept(`${threadId} comment`, "");
  const agent = useSummary(threadId)?.agent;

  function close() {
    forgetWords();
    onClose();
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
      <label className="one-line" htmlFor={id}>{`Comment on ${excerpt.place}`}</label>
      <textarea
        id={id}
        ref={field}
        rows={2}
        dir="auto"
        value={words}
        onChange={(event) => setWords(event.target.value)}
        onKeyDown={(event) => {
          if (isSendKey(event)) add();
          else if (event.key === "Escape" && !isComposing(event)) onClose();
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
