import { CircleStop } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { call } from "../api/calls";
import { hasCall, useComputer } from "../api/computers";
import { toApiError } from "../api/errors";
import type { Changes, Draft, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Input } from "../parts/components/Fields";
import { keep, keptAt, useKept } from "../parts/drafts/kept";
import { count } from "../parts/lib/format";
import { isSendKey } from "../parts/lib/keys";
import { sentence } from "../parts/lib/sentence";
import { Refusal } from "../parts/refusals/Refusal";
import { StopCall } from "../parts/refusals/StopCall";
import { forgetDrafting, useDrafting, WriteItForMe, withDraft } from "./drafting";
import { tell } from "./run";
import styles from "./ship.module.css";
import { readStatus, useStatus } from "./status";
import { cancelStep } from "./steps";
import { branchNameFrom, OPERATIONS } from "./words";

interface Props {
  thread: ThreadSummary;
  changes: Changes;
  ticked: string[];
  onCommitted: () => void;
}

export function CommitForm({ thread, changes: { concludes, files }, ticked, onCommitted }: Props) {
  const threadId = thread.id;
  // A merge has a message of its own, so that one typed for other work waits for that work.
  const key = `${threadId} commit message${concludes ? ` after ${concludes.message}` : ""}`;
  const [message, setMessage, forgetMessage] = useKept(key, concludes?.message ?? "");
  const [branch, setBranch, forgetBranch] = useKept<{ wanted?: boolean; name?: string }>(`${threadId} new branch`, {});
  const [madeBranch, setMadeBranch] = useState<string>();
  const form = useRef<HTMLDivElement>(null);
  const { run, busy, error } = useAction();
  const drafting = useDrafting(threadId, "commit");
  const status = useStatus(threadId);
  const knowsSteps = hasCall(useComputer(computerOf(threadId)), "git/status");

  const offersBranch = status && !status.operation && (status.isDefaultBranch || !status.branch);
  const name = branch.name ?? (branchNameFrom(message) || branchNameFrom(thread.title));
  const newBranch = offersBranch && branch.wanted ? name.trim() : undefined;
  const ready =
    (ticked.length > 0 || Boolean(concludes)) && message.trim() !== "" && newBranch !== "" && !drafting.busy;
  const operation = OPERATIONS[status?.operation ?? "merge"];
  const marked = files.filter(({ conflict }) => conflict === "marked").length;

  async function commit() {
    setMadeBranch(undefined);
    forgetDrafting(threadId);
    try {
      if (newBranch) {
        await call("git/branch", { threadId, name: newBranch });
        forgetBranch();
        setMadeBranch(newBranch);
      }
      const done = await call("changes/commit", {
        threadId,
        paths: ticked,
        message,
        ...(knowsSteps && { attended: true }),
      });
      // An older host does not count.
      const what = concludes ? `the ${operation}` : count(done.files ?? ticked.length, "file");
      tell(thread, { text: `Committed ${what} as ${done.commit}${newBranch ? `, on ${newBranch}` : ""}.` });
    } catch (thrown) {
      // The user has left for another thread, or closed the pane.
      if (!form.current)
        tell(thread, { text: `The commit did not finish. ${sentence(toApiError(thrown).message)}`, plain: true });
      throw thrown;
    } finally {
      if (knowsSteps) readStatus(threadId);
    }
    // They may have come back meanwhile, and begun another.
    if (keptAt(key) === message) forgetMessage();
    onCommitted();
  }

  function takeDraft({ title, body }: Draft) {
    const [draft, draftKey] = [withDraft(title, body), `${threadId} drafted message`];
    setMessage((typed) => withDraft(typed, draft, keptAt(draftKey)));
    keep(draftKey, draft);
  }

  const commitOnKey = (event: KeyboardEvent) =>
    isSendKey(event) && (event.ctrlKey || event.metaKey) && ready && run(commit);

  return (
    <div ref={form} className={styles.form}>
      {error && <Refusal error={error} remark={madeBranch && `You are now on the new branch ${madeBranch}.`} />}
      {drafting.error && <Refusal error={drafting.error} />}
      {concludes && (
        <p className={styles.note}>
          This commit concludes the {operation}.
          {concludes.filesOutside > 0 &&
            ` It also takes ${count(concludes.filesOutside, "staged file")} from outside this folder.`}
          {marked > 0 && ` Conflict markers remain in ${count(marked, "file")}.`}
        </p>
      )}
      <textarea
        className={styles.text}
        rows={rowsFor(message)}
        dir="auto"
        aria-label="Commit message"
        placeholder="Commit message"
        value={message}
        readOnly={busy}
        onChange={(event) => setMessage(event.target.value)}
        onKeyDown={commitOnKey}
      />
      {offersBranch && (
        <div className={styles.offer}>
          <label>
            <input
              type="checkbox"
              checked={Boolean(branch.wanted)}
              disabled={busy}
              onChange={({ target }) => setBranch({ ...branch, wanted: target.checked })}
            />
            <span className="one-line">On a new branch{status.branch && `, not ${status.branch}`}</span>
          </label>
          {branch.wanted && (
            <Input
              aria-label="Name of the new branch"
              spellCheck={false}
              value={name}
              readOnly={busy}
              onChange={({ target }) => setBranch({ ...branch, name: target.value })}
              onKeyDown={commitOnKey}
            />
          )}
        </div>
      )}
      <footer>
        <span className={styles.aside}>
          <WriteItForMe thread={thread} paths={ticked} disabled={busy || ticked.length === 0} onDraft={takeDraft} />
        </span>
        {busy && !knowsSteps && <StopCall threadId={threadId} small />}
        {busy && knowsSteps && (
          <Button small icon={CircleStop} onClick={() => cancelStep(threadId)}>
            Stop
          </Button>
        )}
        <Button small look="primary" busy={busy} disabled={!ready} onClick={() => run(commit)}>
          {concludes ? `Commit the ${operation}` : ticked[0] ? `Commit ${count(ticked.length, "file")}` : "Commit"}
        </Button>
      </footer>
    </div>
  );
}

/** Long lines wrap, at about the width of the usual pane. */
function rowsFor(message: string): number {
  const rows = message.split("\n").reduce((sum, line) => sum + (Math.ceil(line.length / 60) || 1), 0);
  return Math.min(rows, 6);
}
