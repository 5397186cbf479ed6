// What a push, an update or an abort will do, before it does.

import { useEffect } from "react";
import type { GitStatus, ThreadSummary } from "../api/generated";
import { WithCode } from "../parts/components/WithCode";
import { count } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { abort, push, update } from "./run";
import { readStatus, useStatus } from "./status";
import { OPERATIONS, SAVED_FIRST } from "./words";

const NO_REMOTE = "this branch has no remote; choose one with `git config remote.pushDefault NAME`";

interface Plan {
  title: string;
  label: string;
  danger?: boolean;
  /** Why it cannot be done, which is then all that is said. */
  obstacle?: string | false | null;
  sentences: (string | false | null)[];
  run: () => void;
}

export function showPush(thread: ThreadSummary) {
  confirm(thread, ({ branch, remote, remoteProblem, unpushed, isDefaultBranch, next }) => ({
    title: "Push",
    label: `Push to ${remote}`,
    obstacle: !remote && (remoteProblem ?? NO_REMOTE),
    sentences: [
      `Sends ${unpushed > 0 ? `${count(unpushed, "commit")} of ` : ""}${branch} to ${remote}. It is never forced.`,
      isDefaultBranch && `${branch} is the default branch there.`,
      next === "commit" && "What you have not committed stays here.",
    ],
    run: () => push(thread),
  }));
}

export function showUpdate(thread: ThreadSummary) {
  confirm(thread, ({ branch, base, remoteProblem }) => ({
    title: "Update from base",
    label: "Fetch and merge",
    obstacle: !base && remoteProblem,
    sentences: [`Fetches, then merges ${base ?? "the remote’s default branch"} into ${branch ?? "HEAD"}.`, SAVED_FIRST],
    run: () => update(thread, false),
  }));
}

export function showPull(thread: ThreadSummary) {
  confirm(thread, ({ branch, remote, remoteProblem, upstream }) => ({
    title: "Pull",
    label: "Fetch and merge",
    obstacle: !remote && (remoteProblem ?? NO_REMOTE),
    sentences: [
      `Fetches, then merges ${remote}’s copy of ${branch} into yours.`,
      upstream && upstream !== `${remote}/${branch}` && `If it has no such branch, ${upstream} is merged.`,
      SAVED_FIRST,
    ],
    run: () => update(thread, true),
  }));
}

export function showAbort(thread: ThreadSummary) {
  confirm(thread, ({ operation }) => {
    const name = OPERATIONS[operation ?? "merge"];
    return {
      title: `Abort the ${name}?`,
      label: `Abort the ${name}`,
      danger: true,
      sentences: [
        `The branch and its files go back to before the ${name}, without what was done to resolve it.`,
        SAVED_FIRST,
      ],
      run: () => abort(thread, name),
    };
  });
}

type Planner = (status: GitStatus) => Plan;

function confirm(thread: ThreadSummary, plan: Planner) {
  readStatus(thread.id);
  showDialog((close) => <Confirmation thread={thread} plan={plan} onClose={close} />);
}

function Confirmation({ thread, plan, onClose }: DialogProps & { thread: ThreadSummary; plan: Planner }) {
  const status = useStatus(thread.id);
  useEffect(() => {
    if (!status) onClose();
  }, [status, onClose]);
  if (!status) return null;

  const { title, label, danger, obstacle, sentences, run } = plan(status);
  if (obstacle)
    return (
      <Dialog title={title} subtitle={thread.title} closeLabel="Close" onClose={onClose}>
        <p>
          <WithCode text={sentence(obstacle)} />
        </p>
      </Dialog>
    );
  function begin() {
    onClose();
    run();
  }
  return (
    <Dialog title={title} subtitle={thread.title} confirm={{ label, danger, run: begin }} onClose={onClose}>
      {sentences.map((words, index) => words && <p key={index}>{words}</p>)}
    </Dialog>
  );
}
