import { CircleStop } from "lucide-react";
import { type KeyboardEvent, useEffect, useLayoutEffect } from "react";
import { call } from "../api/calls";
import { hasCall, useComputer } from "../api/computers";
import { toApiError } from "../api/errors";
import type { Changes, Draft, ErrorCode, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Button } from "../parts/components/Button";
import { Input } from "../parts/components/Fields";
import { keep, keptAt, useKept } from "../parts/drafts/kept";
import { count } from "../parts/lib/format";
import { isSendKey } from "../parts/lib/keys";
import { Refusal } from "../parts/refusals/Refusal";
import { StopCall } from "../parts/refusals/StopCall";
import { forgetCommittedMessage, noteSentMessage, useCommitting, useFormInView } from "./committing";
import { forgetDrafting, useDrafting, WriteItForMe, withDraft } from "./drafting";
import { FailureNote } from "./FailureNote";
import { dismissFailure, useFailure } from "./failures";
import { tell, tellFailure } from "./run";
import styles from "./ship.module.css";
import { readStatus, useStatus } from "./status";
import { cancelStep, useSteps } from "./steps";
import { branchNameFrom, OPERATIONS } from "./words";

/** The call has failed, but the commit may yet be made, as when the page reloads. */
const MAY_BE_UNDER_WAY: ErrorCode[] = ["linkLost", "internal", "folderBusy"];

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
  const [message, setMessage] = useKept(key, concludes?.message ?? "");
  const [branch, setBranch, forgetBranch] = useKept<{ wanted?: boolean; name?: string }>(`${threadId} new branch`, {});
  const isAwaited = useCommitting((all) => Boolean(all[threadId]));
  const busy = useSteps((all) => all[threadId]?.kind === "commit") || isAwaited;
  const failure = useFailure(threadId, "commit");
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

  // An older host does not tell.
  const goesOn = concludes && (concludes.goesOn ?? status?.operation === "rebase");
  const concluded = goesOn ? `this step of the ${operation}` : `the ${operation}`;

  useLayoutEffect(() => {
    useFormInView.setState({ threadId });
    return () => useFormInView.setState({ threadId: undefined });
  }, [threadId]);
  const isResolvedSince = marked < (failure?.marked ?? 0);
  useEffect(() => {
    if (isResolvedSince) dismissFailure(threadId, "commit");
  }, [isResolvedSince, threadId]);

  async function commit() {
    // `busy` would be too late for the second click of a double click.
    if (busy || useCommitting.getState()[threadId]) return;
    useCommitting.setState({ [threadId]: true });
    dismissFailure(threadId, "commit");
    forgetDrafting(threadId);
    noteSentMessage(threadId, { key, message });
    let remark: string | undefined;
    try {
      if (newBranch) {
        await call("git/branch", { threadId, name: newBranch });
        forgetBranch();
        remark = `You are now on the new branch ${newBranch}.`;
      }
      const done = await call("changes/commit", {
        threadId,
        paths: ticked,
        message,
        ...(knowsSteps && { attended: true }),
      });
      // An older host does not count.
      const what = concludes ? concluded : count(done.files ?? ticked.length, "file");
      const rest = goesOn ? ` Continue the ${operation} in a terminal.` : "";
      tell(thread, { text: `Committed ${what} as ${done.commit}${newBranch ? `, on ${newBranch}` : ""}.${rest}` });
      forgetCommittedMessage(threadId);
      onCommitted();
      if (knowsSteps) readStatus(threadId);
    } catch (thrown) {
      const error = toApiError(thrown);
      if (!MAY_BE_UNDER_WAY.includes(error.data.code)) noteSentMessage(threadId, undefined);
      tellFailure(thread, "commit", { error, remark, marked });
    } finally {
      useCommitting.setState({ [threadId]: undefined });
    }
  }

  function takeDraft({ title, body }: Draft) {
    const [draft, draftKey] = [withDraft(title, body), `${threadId} drafted message`];
    setMessage((typed) => withDraft(typed, draft, keptAt(draftKey)));
    keep(draftKey, draft);
  }

  const commitOnKey = (event: KeyboardEvent) =>
    isSendKey(event) && (event.ctrlKey || event.metaKey) && ready && commit();

  return (
    <div className={styles.form}>
      <FailureNote thread={thread} refused="commit" />
      {drafting.error && <Refusal error={drafting.error} />}
      {concludes && (
        <p className={styles.note}>
          {goesOn
            ? `This commit is one step of the ${operation}, which you then continue in a terminal.`
            : `This commit concludes the ${operation}.`}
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
        <Button small look="primary" busy={busy} disabled={!ready} onClick={commit}>
          {concludes ? `Commit ${concluded}` : ticked[0] ? `Commit ${count(ticked.length, "file")}` : "Commit"}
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
