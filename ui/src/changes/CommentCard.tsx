import { Pencil, Trash2 } from "lucide-react";
import { useId } from "react";
import type { ThreadId } from "../api/generated";
import { Button, IconButton } from "../parts/components/Button";
import { useKept } from "../parts/drafts/kept";
import { isComposing, isSendKey } from "../parts/lib/keys";
import { type Comment, finishComment, removeComment, typedKey } from "./comments";
import styles from "./Rows.module.css";

interface Props {
  threadId: ThreadId;
  comment: Comment;
  /** Its lines are not above it, so it quotes them. */
  adrift: boolean;
  onEdit: () => void;
  /** Called before the control that has the focus goes. */
  onLeave: () => void;
}

export function CommentCard({ threadId, comment, adrift, onEdit, onLeave }: Props) {
  const id = useId();
  const [typed, setTyped] = useKept(typedKey(threadId, comment.id), comment.words);
  const quote = adrift && <pre>{comment.quoted.map((line) => line.slice(2)).join("\n")}</pre>;

  function finish(words: string) {
    onLeave();
    finishComment(threadId, comment, words.trim());
  }

  function remove() {
    onLeave();
    removeComment(threadId, comment);
  }

  if (!comment.editing)
    return (
      <div className={styles.comment} data-comment>
        <div className={styles.about}>
          <span className="one-line">{comment.place}</span>
          <IconButton icon={Pencil} label={`Edit the comment on ${comment.place}`} onClick={onEdit} />
          <IconButton icon={Trash2} label={`Remove the comment on ${comment.place}`} onClick={remove} />
        </div>
        {quote}
        <p dir="auto">{comment.words}</p>
      </div>
    );
  return (
    <div className={styles.comment} data-comment>
      <div className={styles.about}>
        <label className="one-line" htmlFor={id}>{`Comment on ${comment.place}`}</label>
      </div>
      {quote}
      <textarea
        id={id}
        rows={Math.max(2, Math.min(typed.split("\n").length, 8))}
        dir="auto"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          // Escape keeps the words too.
          if (!isSendKey(event) && (event.key !== "Escape" || isComposing(event))) return;
          event.preventDefault();
          finish(typed.trim() || comment.words);
        }}
      />
      <div className={styles.buttons}>
        <Button small onClick={() => finish(comment.words)}>
          Cancel
        </Button>
        <Button small look="primary" disabled={!typed.trim()} onClick={() => finish(typed)}>
          Comment
        </Button>
      </div>
    </div>
  );
}
