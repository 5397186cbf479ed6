import {
  ArrowDownToLine,
  ArrowLeftRight,
  ArrowUpFromLine,
  GitBranchPlus,
  GitCommitHorizontal,
  GitMerge,
  GitPullRequestArrow,
  type LucideIcon,
  Pencil,
  RefreshCw,
} from "lucide-react";
import type { GitStatus, ThreadId, ThreadSummary } from "../api/generated";
import { type Action, onThread } from "../parts/actions/registry";
import { showNewBranch, showRenameBranch } from "./BranchNameDialog";
import { showPull, showPush, showUpdate } from "./confirmations";
import { showPullRequest } from "./PullRequestDialog";
import { fetchRemote } from "./run";
import { showSwitch } from "./SwitchDialog";
import { statusOf } from "./status";

export interface Command extends Pick<Action, "id" | "title" | "key"> {
  icon: LucideIcon;
  run: (thread: ThreadSummary) => unknown;
  applies: (status: GitStatus) => boolean;
}

/** For the header's menu and the palette alike. Those that need a remote apply without one too, and say what to do. */
export function commands(onCommit: (threadId: ThreadId) => void) {
  return {
    commit: {
      id: "ship.commit",
      title: "Commit",
      key: "Alt+Shift+K",
      icon: GitCommitHorizontal,
      run: ({ id }) => onCommit(id),
      applies: () => true,
    },
    push: {
      id: "ship.push",
      title: "Push",
      key: "Alt+Shift+H",
      icon: ArrowUpFromLine,
      run: showPush,
      applies: ({ branch }) => branch !== null,
    },
    pullRequest: {
      id: "ship.pullRequest",
      title: "Open pull request",
      key: "Alt+Shift+O",
      icon: GitPullRequestArrow,
      run: showPullRequest,
      applies: ({ branch, isDefaultBranch }) => branch !== null && !isDefaultBranch,
    },
    fetch: {
      id: "ship.fetch",
      title: "Fetch",
      key: "Alt+Shift+F",
      icon: RefreshCw,
      run: fetchRemote,
      applies: () => true,
    },
    pull: {
      id: "ship.pull",
      title: "Pull",
      key: "Alt+Shift+J",
      icon: ArrowDownToLine,
      run: showPull,
      applies: ({ branch, operation }) => branch !== null && !operation,
    },
    update: {
      id: "ship.update",
      title: "Update from base",
      key: "Alt+Shift+G",
      icon: GitMerge,
      run: showUpdate,
      applies: ({ operation }) => !operation,
    },
    newBranch: {
      id: "ship.newBranch",
      title: "New branch",
      key: "Alt+Shift+N",
      icon: GitBranchPlus,
      run: showNewBranch,
      applies: ({ operation }) => !operation,
    },
    switchBranch: {
      id: "ship.switch",
      title: "Switch branch",
      key: "Alt+Shift+B",
      icon: ArrowLeftRight,
      run: showSwitch,
      applies: ({ operation }) => !operation,
    },
    rename: {
      id: "project.renameBranch",
      title: "Rename branch",
      key: "Shift+F2",
      icon: Pencil,
      run: showRenameBranch,
      applies: ({ branch }) => branch !== null,
    },
  } satisfies Record<string, Command>;
}

export function shipActions(onCommit: (threadId: ThreadId) => void): Action[] {
  return Object.values<Command>(commands(onCommit)).map(({ id, title, key, run, applies }) => ({
    id,
    title,
    key,
    group: "Folder",
    needs: "git/status",
    offer: onThread(run, (thread) => {
      const status = statusOf(thread.id);
      return status !== undefined && applies(status);
    }),
  }));
}
