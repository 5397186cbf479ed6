import { useMemo } from "react";
import { call } from "../api/calls";
import type { ChangedFile, DiscardParams, FileChange, FileDiff, ThreadSummary } from "../api/generated";
import { useCall } from "../api/useCall";
import { useFolderCall } from "../api/useFolderCall";
import { placeOfThread } from "../parts/threads/place";
import type { Scope } from "./store";

/** Only git's lists know of conflicts and submodules. */
export type ListedFile = FileChange & Partial<ChangedFile>;

/** A new one with each reading, so that the files in view are read again too. */
export interface Listing {
  files: ListedFile[];
  load: (path: string) => Promise<FileDiff>;
  /** Tells `changes/discard` which diff is meant. */
  origin: Pick<DiscardParams, "span" | "against">;
}

/** The files of a scope, kept up with the folder. Without a scope it asks nothing. */
export function useListing(thread: ThreadSummary, scope: Scope | null, knowsOwn: boolean) {
  const { id: threadId, folder } = thread;
  const { computer } = placeOfThread(thread);
  const type = scope?.type;
  // An older host refuses the parameter, even with its default.
  const against = type === "branch" ? ("base" as const) : undefined;

  const asksGit = type === "uncommitted" || type === "branch";
  const git = useFolderCall(folder, "changes/read", asksGit ? { threadId, against } : null);
  const asksOwn = knowsOwn && (type === "thread" || (type === "uncommitted" && !thread.worktree));
  const own = useFolderCall(folder, "changes/own", asksOwn ? { threadId } : null);
  const from = type === "thread" && own.result?.since;
  const since = useFolderCall(folder, "diff/list", from ? { computer, folder, from } : null);
  const turn = useCall(
    "diff/list",
    scope?.type === "turn" ? { computer, folder, from: scope.from, to: scope.to } : null,
  );

  const [changes, list] = [git.result, turn.result ?? since.result];
  const only = type === "thread" ? own.result?.paths : undefined;
  const listing = useMemo((): Listing | undefined => {
    if (changes)
      return {
        files: changes.files,
        load: (path) => call("changes/file", { threadId, path, against }),
        origin: { against },
      };
    if (!list) return undefined;
    const [{ span, files }, wanted] = [list, only && new Set(only)];
    return {
      files: wanted ? files.filter(({ path }) => wanted.has(path)) : files,
      load: (path) => call("diff/file", { computer, span, path }),
      origin: { span },
    };
  }, [changes, list, only, threadId, computer, against]);

  return {
    listing,
    changes,
    own: own.result,
    /** Whether the thread's own files are still being asked for. */
    awaitsOwn: asksOwn && !own.result && !own.error,
    error: git.error ?? turn.error ?? since.error ?? (type === "thread" ? own.error : undefined),
    reload: () => {
      for (const reading of [git, own, since, turn]) reading.reload();
    },
  };
}
