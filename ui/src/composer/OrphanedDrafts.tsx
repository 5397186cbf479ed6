import { nameOf, useComputer } from "../api/computers";
import type { ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { moveToNewThread } from "../new-thread/NewThreadDialog";
import { CopyButton } from "../parts/CopyButton";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { discardDraft, useGone } from "../parts/drafts/orphans";
import { useReturned } from "../parts/drafts/returned";
import { useDraft } from "../parts/drafts/store";
import { Attachments } from "../parts/images/Attachments";
import { useThreads } from "../parts/threads/store";
import styles from "./Composer.module.css";

/** Offers what was written for threads that are gone. */
export function OrphanedDrafts() {
  return Object.entries(useGone()).map(([id, title]) => <Orphan key={id} threadId={id} title={title} />);
}

function Orphan({ threadId, title }: { threadId: ThreadId; title?: string }) {
  const { text, images } = useDraft(threadId);
  const hasDraft = Boolean(text) || images.length > 0;
  const computer = useComputer(computerOf(threadId));
  const isGone = useThreads(({ threads }) => hasDraft && threads?.every(({ id }) => id !== threadId));
  const inDoubt = useReturned(({ prompts }) =>
    prompts.some((prompt) => prompt.threadId === threadId && ["unasked", "unknown"].includes(prompt.fate)),
  );
  if (!computer || !isGone) return null;
  const actions = (
    <>
      {text && <CopyButton label="Copy the text" text={text} />}
      <Button small onClick={() => moveToNewThread(threadId)}>
        Use in a new thread
      </Button>
      <Button small onClick={() => discardDraft(threadId)}>
        Discard
      </Button>
    </>
  );
  return (
    <Callout tone="warning" actions={actions}>
      <p role="status">
        {title ? <bdi>“{title}”</bdi> : "A thread"} is no longer on {nameOf(computer.id)}. What you wrote for it was not
        sent{inDoubt && ", unless it arrived just before the link dropped"}.
      </p>
      {text && (
        <textarea className={styles.orphan} aria-label="Unsent text" dir="auto" rows={2} readOnly value={text} />
      )}
      <Attachments images={images} />
    </Callout>
  );
}
