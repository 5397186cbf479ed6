import { CircleX, GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from "lucide-react";
import type { PullRequest, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Button } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { commands } from "./actions";
import { BranchMenu } from "./BranchMenu";
import { openInBrowser, usePullRequest, usePullRequestWatch } from "./pullRequest";
import styles from "./ship.module.css";
import { useStatus, useStatusWatch } from "./status";
import { useSteps } from "./steps";
import { failedChecks, isOpen, pullRequestFacts } from "./words";

const ICONS = { draft: GitPullRequestDraft, open: GitPullRequest, merged: GitMerge, closed: GitPullRequestClosed };

interface Props {
  thread: ThreadSummary;
  /** Shows what is uncommitted. */
  onCommit: () => void;
}

/** The branch, its menu, and the next step. */
export function ShipControls(props: Props) {
  return (
    <Needs computer={computerOf(props.thread.id)} call="git/status">
      <Controls {...props} />
    </Needs>
  );
}

function Controls({ thread, onCommit }: Props) {
  useStatusWatch(thread);
  usePullRequestWatch(thread.id);
  const [status, request] = [useStatus(thread.id), usePullRequest(thread.id)];
  const busy = useSteps((all) => all[thread.id] !== undefined);
  if (!status) return null;

  const all = commands(onCommit);
  const next = status.next && !(status.next === "pullRequest" && request) ? all[status.next] : undefined;
  const groups = [
    request && isOpen(request) ? [all.commit, all.push] : [all.commit, all.push, all.pullRequest],
    [all.fetch, all.pull, all.update],
    [all.newBranch, all.switchBranch, all.rename],
  ];
  return (
    <fieldset className={styles.controls} aria-label="Git">
      <BranchMenu thread={thread} status={status} request={request} groups={groups} />
      {next && (
        <Button small icon={next.icon} busy={busy} title={next.title} onClick={() => busy || next.run(thread)}>
          <span className={styles.next}>{next.title}</span>
        </Button>
      )}
      {!next && request && <PullRequestButton request={request} />}
    </fieldset>
  );
}

function PullRequestButton({ request }: { request: PullRequest }) {
  const facts = pullRequestFacts(request);
  const hasFailed = isOpen(request) && failedChecks(request) > 0;
  return (
    <Button
      small
      icon={hasFailed ? CircleX : ICONS[request.state]}
      data-failed={hasFailed}
      aria-label={`Pull request #${request.number}: ${facts}`}
      title={`${request.title}\n${facts}`}
      onClick={() => openInBrowser(request.url)}
    >
      #{request.number} <span className={styles.facts}>{facts}</span>
    </Button>
  );
}
