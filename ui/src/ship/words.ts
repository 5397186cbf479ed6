import type { ChangedFile, GitOperation, GitStatus, PullRequest, Pushed, StepKind, Updated } from "../api/generated";
import { count } from "../parts/lib/format";

export const OPERATIONS: Record<GitOperation, string> = {
  merge: "merge",
  rebase: "rebase",
  cherryPick: "cherry-pick",
  revert: "revert",
  am: "patch series",
};

export const STEPS: Record<StepKind, string> = {
  commit: "Committing",
  branch: "Making the branch",
  switch: "Switching branch",
  fetch: "Fetching",
  push: "Pushing",
  update: "Updating the branch",
  abort: "Aborting",
  pullRequest: "Opening the pull request",
};

export const SAVED_FIRST =
  "It waits for threads that work in this folder, and saves the folder in the Time Machine first.";

const PHASES = { draft: "Draft", open: "Open", merged: "Merged", closed: "Closed" };
const REVIEWS = { approved: "Approved", changesRequested: "Changes requested", required: "Needs a review" };
const LONGEST_BRANCH = 40;

/** Against the upstream and the base. */
export function standing(status: GitStatus, isFresh = false): string {
  const { branch, upstream, ahead, behind, remote, base, behindBase } = status;
  const apart = [ahead > 0 && `${count(ahead, "commit")} ahead of`, behind > 0 && `${count(behind, "commit")} behind`];
  const own = upstream
    ? `${apart.filter(Boolean).join(" and ") || "Level with"} ${upstream}${isFresh ? "" : ", as last fetched"}.`
    : !branch
      ? "HEAD is on no branch."
      : remote
        ? `It follows no branch of ${remote} yet.`
        : "There is no remote to push to.";
  return base !== upstream && behindBase > 0 ? `${own} It lacks ${count(behindBase, "commit")} of ${base}.` : own;
}

/** How the operation is brought to its end. Only a merge is sure to be over after one commit. */
export function wayToFinish({ operation, next }: GitStatus): string {
  if (operation === "merge") return "commit it";
  if (operation === "rebase" || operation === "am" || next !== "commit") return "continue it in a terminal";
  return "commit it, and continue in a terminal if more commits follow";
}

/** Who deleted a file that is in conflict. */
export function deletion({ deletedBy }: Partial<ChangedFile>): string {
  if (deletedBy === "head") return "deleted in HEAD, changed by the incoming side";
  return deletedBy === "incoming" ? "deleted by the incoming side, changed in HEAD" : "deleted or moved on one side";
}

export function pushOutcome({ to, commits }: Pushed): string {
  return commits > 0 ? `Pushed ${count(commits, "commit")} to ${to}.` : `${to} has all of this branch.`;
}

export function updateOutcome({ conflicts, from, commits }: Updated): string {
  if (conflicts.length > 0) return `Merging ${from} left ${count(conflicts.length, "file")} in conflict.`;
  return commits > 0 ? `Merged ${count(commits, "commit")} from ${from}.` : `${from} has nothing new for this branch.`;
}

export function isOpen({ state }: PullRequest): boolean {
  return state === "open" || state === "draft";
}

export function failedChecks({ checks }: PullRequest): number {
  return checks.filter(({ state }) => state === "failed").length;
}

/** Its state, review and checks. */
export function pullRequestFacts(request: PullRequest): string {
  if (!isOpen(request)) return PHASES[request.state];
  return [PHASES[request.state], request.review && REVIEWS[request.review], checkFacts(request)]
    .filter(Boolean)
    .join(" · ");
}

function checkFacts(request: PullRequest): string | undefined {
  const states = request.checks.map(({ state }) => state);
  if (states.includes("failed")) return `${count(failedChecks(request), "check")} failed`;
  if (states.includes("pending")) return "Checks running";
  return states.includes("passed") ? "Checks passed" : undefined;
}

/** A name that git accepts, from the first line of `text`. Empty if that has no word. */
export function branchNameFrom(text: string): string {
  const firstLine = text.trim().split("\n")[0] ?? "";
  const words =
    firstLine
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const name = [...words.join("-")];
  if (name.length <= LONGEST_BRANCH) return name.join("");
  const end = name.lastIndexOf("-", LONGEST_BRANCH);
  return name.slice(0, end > 0 ? end : LONGEST_BRANCH).join("");
}

export function resolvePrompt(operation: GitOperation | null, paths: string[]): string {
  return [
    `${operation ? `A ${OPERATIONS[operation]} is under way, and git` : "Git"} has these files in conflict:`,
    paths.map((path) => `- ${JSON.stringify(path)}`).join("\n"),
    "Resolve each so that what both sides meant is kept, and leave no conflict marker. Tell me of any choice that you " +
      "had to make. Do not commit, continue or abort: I will review the result and do that myself.",
  ].join("\n\n");
}
