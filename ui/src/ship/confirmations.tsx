// What a push, an update or an abort will do, before it does.

import { useEffect } from "react";
import type { GitStatus, ThreadSummary } from "../api/generated";
import { count } from "../parts/lib/format";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { abort, push, update } from "./run";
import { readStatus, useStatus } from "./status";
import { OPERATIONS, SAVED_FIRST } from "./words";

interface Plan {
  title: string;
  label: string;
  danger?: boolean;
  sentences: (string | false | null)[];
  run: () => void;
}

export function showPush(thread: ThreadSummary) {
  confirm(thread, ({ branch, remote, unpushed, isDefaultBranch, next }) => ({
    title: "Push",
    label: remote ? `Push to ${remote}` : "Push",
    sentences: [
      remote
        ? `Sends ${unpushed > 0 ? `${count(unpushed, "commit")} of ` : ""}${branch} to ${remote}. It is never forced.`
        : "There is no remote to push to. Add one with “git remote add”, then push.",
      remote && isDefaultBranch && `${branch} is the default branch there.`,
      next === "commit" && "What you have not committed stays here.",
    ],
    run: () => push(thread),
  }));
}

export function showUpdate(thread: ThreadSummary) {
  confirm(thread, ({ branch, base }) => ({
    title: "Update from base",
    label: "Fetch and merge",
    sentences: [`Fetches, then merges ${base ?? "the remote’s default branch"} into ${branch ?? "HEAD"}.`, SAVED_FIRST],
    run: () => update(thread, false),
  }));
}

export function showPull(thread: ThreadSummary) {
  confirm(thread, ({ branch, remote, upstream }) => ({
    title: "Pull",
    label: "Fetch and merge",
    sentences: [
      `Fetches, then merges into ${branch} what ${remote ?? "the remote"} has of that branch.`,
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

  const { title, label, danger, sentences, run } = plan(status);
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
