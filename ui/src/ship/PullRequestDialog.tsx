import { useId } from "react";
import { openLink } from "../api/backend";
import { call } from "../api/calls";
import type { Draft, ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Check } from "../parts/components/Check";
import { Field } from "../parts/components/Fields";
import { Waiting } from "../parts/components/Spinner";
import { useKept } from "../parts/drafts/kept";
import { count } from "../parts/lib/format";
import { isSendKey } from "../parts/lib/keys";
import { sentence } from "../parts/lib/sentence";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import { showPush } from "./confirmations";
import { forgetDrafting, useDrafting, WriteItForMe, withDraft } from "./drafting";
import { openInBrowser, readPullRequest } from "./pullRequest";
import { StepProgress } from "./StepProgress";
import styles from "./ship.module.css";
import { readStatus, useStatus } from "./status";
import { isOpen } from "./words";

/** A field that is absent has not been touched, and follows the branch's commits. */
interface Written {
  title?: string;
  body?: string;
  isDraft?: boolean;
  drafted?: Draft;
}

export function showPullRequest(thread: ThreadSummary) {
  readStatus(thread.id);
  showDialog((close) => <PullRequestDialog thread={thread} onClose={close} />);
}

function PullRequestDialog({ thread, onClose }: DialogProps & { thread: ThreadSummary }) {
  const [threadId, bodyId] = [thread.id, useId()];
  const status = useStatus(threadId);
  const { result: state, error: unread, reload } = useCall("pullRequest/read", { threadId });
  const [written, setWritten, forget] = useKept<Written>(`${threadId} pull request of ${status?.branch}`, {});
  const { title = state?.title ?? "", body = state?.body ?? "", isDraft = false } = written;
  const { run, busy, error } = useAction();
  const drafting = useDrafting(threadId, "pullRequest");

  const existing = state?.pullRequest && isOpen(state.pullRequest) ? state.pullRequest : undefined;
  const isUnpushed = Boolean(status && (status.unpushed > 0 || status.next === "push"));
  const ready = state && !existing && !isUnpushed && !drafting.busy && title.trim() !== "";

  async function create() {
    forgetDrafting(threadId);
    const way = state?.hasGh ? { draft: isDraft } : { page: true };
    const { url, created } = await call("pullRequest/create", { threadId, title: title.trim(), body, ...way });
    // The text is kept for as long as the forge may not have it.
    if (created) forget();
    else await openLink(url);
    onClose();
    readPullRequest(threadId);
    showToast(
      created
        ? { text: "Opened the pull request.", action: { label: "View", run: () => openInBrowser(url) } }
        : { text: "Finish the pull request in your browser.", plain: true },
    );
  }

  function takeDraft(drafted: Draft) {
    setWritten((now) => ({
      ...now,
      title: now.title?.trim() && now.title !== now.drafted?.title ? now.title : drafted.title,
      body: withDraft(now.body ?? "", drafted.body, now.drafted?.body),
      drafted,
    }));
  }

  function pushFirst() {
    onClose();
    showPush(thread);
  }

  if (state?.obstacle && !existing)
    return (
      <Dialog title="Open pull request" closeLabel="Close" onClose={onClose}>
        <p>{sentence(state.obstacle)}</p>
      </Dialog>
    );
  return (
    <Dialog
      title="Open pull request"
      subtitle={
        status?.base ? `${status.branch} into ${status.base}, ${count(status.aheadOfBase, "commit")}` : undefined
      }
      size="large"
      locked={busy}
      closeLabel="Close"
      aside={<WriteItForMe thread={thread} disabled={busy} onDraft={takeDraft} />}
      confirm={{
        label: state?.hasGh === false ? "Continue in the browser" : "Create pull request",
        run: () => run(create),
        busy,
        disabled: !ready,
      }}
      onClose={onClose}
    >
      <Field
        label="Title"
        dir="auto"
        spellCheck
        data-initial-focus
        value={title}
        readOnly={busy}
        onChange={({ target }) => setWritten({ ...written, title: target.value })}
      />
      <div className={styles.labelled}>
        <label htmlFor={bodyId}>Description</label>
        <textarea
          id={bodyId}
          className={styles.text}
          rows={8}
          dir="auto"
          value={body}
          readOnly={busy}
          onChange={({ target }) => setWritten({ ...written, body: target.value })}
          onKeyDown={(event) =>
            isSendKey(event) && (event.ctrlKey || event.metaKey) && ready && event.currentTarget.form?.requestSubmit()
          }
        />
      </div>
      {!state && !unread && <Waiting>Looking at the branch…</Waiting>}
      {state?.hasGh && (
        <Check
          type="checkbox"
          label="As a draft"
          checked={isDraft}
          onChange={({ target }) => setWritten({ ...written, isDraft: target.checked })}
        />
      )}
      {state?.hasGh === false && (
        <p className={styles.note}>
          {state.problem && `${sentence(state.problem)} `}
          The forge’s own page opens with this text, and you create it there.
        </p>
      )}
      {existing && (
        <Callout
          tone="info"
          actions={
            <Button small onClick={() => openInBrowser(existing.url)}>
              View
            </Button>
          }
        >
          This branch already has pull request #{existing.number}.
        </Callout>
      )}
      {isUnpushed && !existing && (
        <Callout
          tone="info"
          actions={
            <Button small onClick={pushFirst}>
              Push
            </Button>
          }
        >
          The branch has to be pushed first. Your text is kept.
        </Callout>
      )}
      {busy && <StepProgress threadId={threadId} />}
      {unread && <Refusal error={unread} onRetry={reload} />}
      {drafting.error && <Refusal error={drafting.error} />}
      {error?.data.code === "stopped" && <Callout tone="info">{sentence(error.message)}</Callout>}
      {error && error.data.code !== "stopped" && <Refusal error={error} />}
    </Dialog>
  );
}
