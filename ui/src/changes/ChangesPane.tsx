import { GitBranch, X } from "lucide-react";
import { useMemo, useState } from "react";
import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useFolderCall } from "../api/useFolderCall";
import { IconButton } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { Counts, countChanges } from "../parts/diff/Counts";
import { DiffView } from "../parts/diff/DiffView";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./ChangesPane.module.css";
import { CommentForm } from "./CommentForm";
import { CommitForm } from "./CommitForm";
import type { Excerpt } from "./comment";
import { toggleChanges } from "./store";

interface Props {
  thread: ThreadSummary;
  /** Whether its folder was moved, or its disk is not mounted. */
  away: boolean;
}

/** The folder's diff against HEAD, to comment on and to commit. */
export function ChangesPane({ thread: { id: threadId, folder }, away }: Props) {
  const { result, error, reload } = useFolderCall(folder, "changes/read", away ? null : { threadId });
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const [excerpt, setExcerpt] = useState<Excerpt>();
  // A new one with each reading, so that the file in view is read again too.
  const load = useMemo(
    () => result && ((path: string) => call("changes/file", { threadId, path })),
    [threadId, result],
  );
  const paths = result?.files.map(({ path }) => path) ?? [];

  function tick(path: string, on: boolean) {
    setTicked(new Set(on ? [...ticked, path] : [...ticked].filter((other) => other !== path)));
  }

  return (
    <section className={styles.pane} aria-label="Changes">
      <header>
        <h2>Changes</h2>
        {result && paths.length > 0 && <Counts changes={countChanges(result.files)} />}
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
      {paths.length === 0 && (
        <div className={styles.notice}>
          {error && <Refusal error={error} onRetry={reload} />}
          {away && <p>The changes cannot be read while the folder is away.</p>}
          {!away && !result && !error && <Waiting>Asking git…</Waiting>}
          {result && <p>Nothing has changed since the last commit.</p>}
        </div>
      )}
      {result && load && paths.length > 0 && (
        <DiffView
          files={result.files}
          load={load}
          computer={computerOf(threadId)}
          folder={folder}
          ticks={{ has: (path) => ticked.has(path), set: tick }}
          onComment={(path, lines) => setExcerpt({ path, lines })}
        />
      )}
      {excerpt && <CommentForm threadId={threadId} excerpt={excerpt} onClose={() => setExcerpt(undefined)} />}
      {/* Only hidden, so that a half-written message stays. */}
      <div hidden={Boolean(excerpt) || paths.length === 0}>
        <CommitForm
          threadId={threadId}
          paths={paths.filter((path) => ticked.has(path))}
          all={paths}
          onTick={(chosen) => setTicked(new Set(chosen))}
          onCommitted={reload}
        />
      </div>
    </section>
  );
}
