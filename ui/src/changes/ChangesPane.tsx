import { Columns2, Maximize2, Minimize2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { hasCall, useComputer } from "../api/computers";
import type { ThreadSummary, Turn } from "../api/generated";
import { AuthorsToggle } from "../blame/AuthorsToggle";
import { useAuthorsShown } from "../blame/store";
import { Button, IconButton } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { Counts, countChanges } from "../parts/diff/Counts";
import { showFiles } from "../parts/diff/DiffDialog";
import { useKept } from "../parts/drafts/kept";
import { focusAtEnd, focusComposer } from "../parts/lib/focus";
import { count } from "../parts/lib/format";
import { Pane } from "../parts/panes/Pane";
import { Refusal } from "../parts/refusals/Refusal";
import { placeOfThread } from "../parts/threads/place";
import { isWaiting } from "../parts/threads/waiting";
import { CommitForm } from "../ship/CommitForm";
import styles from "./ChangesPane.module.css";
import { handOverComments, useComments } from "./comments";
import { GitNotes, ThreadNote } from "./Notes";
import { Review } from "./Review";
import { ScopeChoice } from "./ScopeChoice";
import { nameOfScope, type Scope, scopeKey, toggleChanges, useChangesPane, useWantsMessage } from "./store";
import { useTicks } from "./ticks";
import { useListing } from "./useListing";

interface Props {
  thread: ThreadSummary;
  turns: Turn[];
  /** Whether its folder was moved, or its disk is not mounted. */
  away: boolean;
}

const NOTHING: Record<Scope["type"], string> = {
  uncommitted: "Nothing has changed since the last commit.",
  branch: "Nothing has changed since this branch left its base.",
  thread: "This thread has left no changes.",
  turn: "This turn changed no file.",
};

/** The changes of one scope, to review, comment on, discard and commit. */
export function ChangesPane({ thread, turns, away }: Props) {
  const { id: threadId } = thread;
  const place = placeOfThread(thread);
  const computer = useComputer(place.computer);
  const [isUpToDate, hasAuthors] = [hasCall(computer, "git/status"), hasCall(computer, "history/blame")];
  const showsAuthors = useAuthorsShown(({ review }) => review) && hasAuthors;
  const { wide, split } = useChangesPane();
  const [chosen, choose] = useKept<Scope | null>(scopeKey(threadId), null);
  const [lacksGit, setLacksGit] = useState(false);
  const scope: Scope = chosen ?? { type: lacksGit ? "thread" : "uncommitted" };
  const { listing, changes, own, awaitsOwn, error, reload } = useListing(thread, away ? null : scope, isUpToDate);
  if (!chosen && !lacksGit && isUpToDate && !thread.branch && error?.data.code === "gitFailed") setLacksGit(true);

  const uncommitted = scope.type === "uncommitted" ? changes : undefined;
  const { ticks, ticked, hasChoice, tickAll, forgetCommitted } = useTicks(
    threadId,
    uncommitted,
    // An older host tells only which files the thread has changed.
    awaitsOwn ? [] : (own?.uncommitted ?? own?.paths),
  );
  const comments = useComments(threadId);
  // The pane itself has the focus only until there is a diff to take it.
  const [holdsFocus, setHoldsFocus] = useState(false);
  const foot = useRef<HTMLDivElement>(null);
  const focusesMessage = useWantsMessage() && Boolean(uncommitted ?? error);
  useEffect(() => {
    if (!focusesMessage) return;
    useWantsMessage.setState(false);
    // The user may be typing elsewhere by now.
    if (foot.current?.parentElement?.contains(document.activeElement))
      focusAtEnd(foot.current.querySelector("textarea"));
  }, [focusesMessage]);

  const files = listing?.files ?? [];
  const allTicked = ticked.length === files.length;
  const lacksStart = scope.type === "thread" && own?.since === null;
  const showsDiff = listing && files.length + comments.length > 0;

  function handOver() {
    handOverComments(thread);
    focusComposer();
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
        <h2 className="unseen">Changes</h2>
        <ScopeChoice scope={scope} turns={turns} hasAll={isUpToDate} onChoose={choose} />
        <span className="one-line">{files.length > 0 && <Counts changes={countChanges(files)} />}</span>
        {listing && files.length > 0 && isWaiting(thread) && (
          <span className={styles.view}>
            <Button small look="link" onClick={() => showFiles("Changes", { ...place, files, load: listing.load })}>
              View
            </Button>
          </span>
        )}
        <span className={styles.tools}>
          {hasChoice && (
            <Button small look="link" repeats onClick={() => tickAll(!allTicked)}>
              {allTicked ? "Untick all" : "Tick all"}
            </Button>
          )}
          {hasAuthors && (
            <AuthorsToggle shown={showsAuthors} onChange={(review) => useAuthorsShown.setState({ review })} />
          )}
          <IconButton
            icon={Columns2}
            label="Side by side"
            aria-pressed={split}
            onClick={() => useChangesPane.setState({ split: !split })}
          />
          <span className={styles.widen}>
            <IconButton
              icon={wide ? Minimize2 : Maximize2}
              label="Use the whole width"
              aria-pressed={wide}
              onClick={() => useChangesPane.setState({ wide: !wide })}
            />
          </span>
        </span>
        <IconButton icon={X} label="Close the changes" onClick={toggleChanges} />
      </header>
      <div className={styles.notes}>
        {uncommitted && <GitNotes threadId={threadId} changes={uncommitted} reload={reload} />}
        {scope.type === "thread" && own && <ThreadNote own={own} />}
      </div>
      {files.length === 0 && (
        <div className={styles.notice} data-alone={!showsDiff}>
          {error && <Refusal error={error} onRetry={reload} />}
          {away && <p>The changes cannot be read while the folder is away.</p>}
          {!away && !listing && !error && !lacksStart && <Waiting>Comparing…</Waiting>}
          {lacksStart && (
            <p>{own.paths ? NOTHING.thread : "No checkpoint of this thread is kept, so its changes are not known."}</p>
          )}
          {listing && <p>{NOTHING[scope.type]}</p>}
        </div>
      )}
      {showsDiff && (
        <div className={styles.diff}>
          <Review
            key={nameOfScope(scope)}
            {...{ thread, scope, listing, comments, split, hasAuthors, showsAuthors, reload }}
            takesFocus={holdsFocus}
            canDiscard={isUpToDate}
            ticks={uncommitted && ticks}
          />
        </div>
      )}
      {comments.length > 0 && (
        <div className={styles.comments}>
          <span>{count(comments.length, "comment")}</span>
          <Button small look="primary" onClick={handOver}>
            Add to the prompt
          </Button>
        </div>
      )}
      {uncommitted && (files.length > 0 || uncommitted.concludes) && (
        <div ref={foot} className={styles.foot}>
          <CommitForm
            thread={thread}
            changes={uncommitted}
            ticked={ticked}
            onCommitted={() => {
              forgetCommitted();
              reload();
            }}
          />
        </div>
      )}
    </Pane>
  );
}
