import { useRef } from "react";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { ThreadId } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { keptAt, useKept } from "../parts/drafts/kept";
import { count } from "../parts/lib/format";
import { isSendKey } from "../parts/lib/keys";
import { sentence } from "../parts/lib/sentence";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import { StopCall } from "../parts/refusals/StopCall";
import styles from "./ChangesPane.module.css";

interface Props {
  threadId: ThreadId;
  /** The ticked ones of `all`. */
  paths: string[];
  all: string[];
  onTick: (paths: string[]) => void;
  onCommitted: () => void;
}

export function CommitForm({ threadId, paths, all, onTick, onCommitted }: Props) {
  const key = `${threadId} commit message`;
  const [message, setMessage, forgetMessage] = useKept(key, "");
  const form = useRef<HTMLDivElement>(null);
  const { run, busy, error } = useAction();
  const ready = paths.length > 0 && message.trim() !== "";
  const allTicked = paths.length === all.length;

  async function commit() {
    const { commit } = await call("changes/commit", { threadId, paths, message }).catch((thrown) => {
      // The user has left for another thread, or closed the pane.
      if (!form.current)
        showToast({ text: `The commit did not finish. ${sentence(toApiError(thrown).message)}`, plain: true });
      throw thrown;
    });
    showToast({ text: `Committed ${count(paths.length, "file")} as ${commit}.` });
    // They may have come back meanwhile, and begun another.
    if (keptAt(key) === message) forgetMessage();
    onTick([]);
    onCommitted();
  }

  return (
    <div ref={form} className={styles.form}>
      {error && <Refusal error={error} />}
      <textarea
        rows={Math.min(message.split("\n").length, 6)}
        dir="auto"
        aria-label="Commit message"
        placeholder="Commit message"
        value={message}
        readOnly={busy}
        onChange={(event) => setMessage(event.target.value)}
        onKeyDown={(event) => isSendKey(event) && (event.ctrlKey || event.metaKey) && ready && run(commit)}
      />
      <footer>
        <Button small look="link" onClick={() => onTick(allTicked ? [] : all)}>
          {allTicked ? "Untick all" : "Tick all"}
        </Button>
        <p>Click a line's number to comment on it</p>
        {busy && <StopCall threadId={threadId} small />}
        <Button small look="primary" busy={busy} disabled={!ready} onClick={() => run(commit)}>
          {paths.length > 0 ? `Commit ${count(paths.length, "file")}` : "Commit"}
        </Button>
      </footer>
    </div>
  );
}
