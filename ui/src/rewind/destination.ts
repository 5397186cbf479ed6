import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { folderName } from "../parts/lib/format";
import { useThreads } from "../parts/threads/store";

/** Where a worktree's changes are applied, for the middle of a sentence. */
export function destinationOf(thread: ThreadSummary): string {
  const name = nameOfOuterWorktree(thread);
  return name ? `the worktree “${name}”` : "the main folder";
}

export function bringInLabel(thread: ThreadSummary): string {
  const name = nameOfOuterWorktree(thread);
  return `Apply to ${name ? `“${name}”` : "the main folder"}`;
}

function nameOfOuterWorktree({ id, worktree }: ThreadSummary): string | undefined {
  if (!worktree) return undefined;
  // The origin can be a subfolder of that worktree, and an older host does not say `nested`.
  const outer = useThreads
    .getState()
    .threads?.find(
      (other) => other.worktree && other.folder === worktree.origin && computerOf(other.id) === computerOf(id),
    );
  return outer || worktree.nested ? folderName(outer?.worktree?.root ?? worktree.origin) : undefined;
}
