import { GitBranch, X } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useFolderCall } from "../api/useFolderCall";
import { Button, IconButton } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { Counts, countChanges } from "../parts/diff/Counts";
import { showFiles } from "../parts/diff/DiffDialog";
import { DiffView } from "../parts/diff/DiffView";
import type { DiffLine } from "../parts/diff/lines";
import { useKept } from "../parts/drafts/kept";
import { focusAtEnd, focusComposer } from "../parts/lib/focus";
import { Pane } from "../parts/panes/Pane";
import { Refusal } from "../parts/refusals/Refusal";
import { isWaiting } from "../parts/threads/waiting";
import styles from "./ChangesPane.module.css";
import { CommentForm } from "./CommentForm";
import { CommitForm } from "./CommitForm";
import { type Excerpt, excerptOf } from "./comment";
import { toggleChanges } from "./store";

interface Props {
  thread: ThreadSummary;
  /** Whether its folder was moved, or its disk is not mounted. */
  away: boolean;
}

/** The folder's diff against HEAD, to comment on and to commit. */
export function ChangesPane({ thread, away }: Props) {
  const { id: threadId, folder } = thread;
  const { result, error, reload } = useFolderCall(folder, "changes/read", away ? null : { threadId });
  const [tickedPaths, setTicked, untickAll] = useKept<string[]>(`${threadId} ticks`, []);
  const [excerpt, setExcerpt, forgetExcerpt] = useKept<Excerpt | null>(`${threadId} excerpt`, null);
  // The pane itself has the focus only until there is a diff to take it.
  const [holdsFocus, setHoldsFocus] = useState(false);
  const commentField = useRef<HTMLTextAreaElement>(null);
  const commentOpener = useRef<Element>(null);
  // A new one with each reading, so that the file in view is read again too.
  const load = useMemo(
    () => result && ((path: string) => call("changes/file", { threadId, path })),
    [threadId, result],
  );
  const paths = result?.files.map(({ path }) => path) ?? [];
  const diff = result &&
    load &&
    paths.length > 0 && { files: result.files, load, computer: computerOf(threadId), folder };
  const ticked = new Set(tickedPaths);

  function tickOnly(chosen: string[]) {
    if (chosen.length > 0) setTicked(chosen);
    else untickAll();
  }

  function tick(path: string, on: boolean) {
    tickOnly(paths.filter((each) => (each === path ? on : ticked.has(each))));
  }

  function openComment(path: string, lines: DiffLine[]) {
    commentOpener.current = document.activeElement;
    flushSync(() => setExcerpt(excerptOf(path, lines)));
    focusAtEnd(commentField.current);
  }

  function closeComment() {
    flushSync(forgetExcerpt);
    if (commentOpener.current instanceof HTMLElement) commentOpener.current.focus();
    if (document.activeElement === document.body) focusComposer();
  }

  return (
    <Pane
      as="section"
      name="changes"
      handle={{ label: "Width of the changes", edge: "left" }}
      className={styles.pane}
      aria-label="Changes"
      data-yields={isWaiting(thread)}
      tabIndex={-1}
      onFocus={({ target, currentTarget }) => setHoldsFocus(target === currentTarget)}
      onBlur={() => setHoldsFocus(false)}
    >
      <header>
        <h2>Changes</h2>
        {diff && <Counts changes={countChanges(diff.files)} />}
        {diff && isWaiting(thread) && (
          <span className={styles.view}>
            <Button small look="link" onClick={() => showFiles("Changes", diff)}>
              View
            </Button>
          </span>
        )}
        <span className={styles.branch}>
          {result?.branch && (
            <>
              <GitBranch role="img" aria-label="Branch" />
              <bdi className="one-line">{result.branch}</bdi>
            </>
          )}
        </span>
        <IconButton icon={X} label="Close the changes" onClick={toggleChanges} />
      </header>
      {!diff && (
        <div className={styles.notice}>
          {error && <Refusal error={error} onRetry={reload} />}
          {away && <p>The changes cannot be read while the folder is away.</p>}
          {!away && !result && !error && <Waiting>Asking git…</Waiting>}
          {result && <p>Nothing has changed since the last commit.</p>}
        </div>
      )}
      {diff && (
        <div className={styles.diff}>
          <DiffView
            {...diff}
            firstPath={excerpt?.path}
            takesFocus={holdsFocus}
            ticks={{ has: (path) => ticked.has(path), set: tick }}
            onComment={openComment}
          />
        </div>
      )}
      {excerpt && <CommentForm threadId={threadId} excerpt={excerpt} field={commentField} onClose={closeComment} />}
      {/* Only hidden, so that a commit that is under way can still show how it ends. */}
      <div hidden={Boolean(excerpt) || !diff}>
        <CommitForm
          threadId={threadId}
          paths={paths.filter((path) => ticked.has(path))}
          all={paths}
          onTick={tickOnly}
          onCommitted={reload}
        />
      </div>
    </Pane>
  );
}
