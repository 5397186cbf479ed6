import { useEffect } from "react";
import { addressee, type Method, type Params, type Result } from "./calls";
import { followGit } from "./followGit";
import { type Reading, useCall } from "./useCall";
import { useNotification } from "./useNotification";
import { useRefresh } from "./useRefresh";

/** Their answers change with the repository, even if no file does. */
const OF_GIT: Method[] = ["changes/read", "changes/own"];

/** Like `useCall`, and again whenever the folder may have changed, but never two calls at once. */
export function useFolderCall<M extends Method>(
  folder: string,
  method: M,
  params: Params<M> | null,
): Reading<Result<M>> {
  const reading = useCall(method, params);
  const refresh = useRefresh(reading);

  const computer = params && addressee(params);
  const isOfGit = OF_GIT.includes(method);
  useNotification(({ method, params }, from) => {
    if (from !== computer) return;
    if (method === "thread/changed" || (!isOfGit && method === "folder/changed" && params.folder === folder)) refresh();
  });
  // The watcher does not see all that happens while the user is in another program, such as a commit.
  useEffect(() => {
    if (isOfGit) return computer ? followGit(computer, folder, refresh) : undefined;
    window.addEventListener("focus", refresh);
    return () => window.removeEventListener("focus", refresh);
  }, [isOfGit, computer, folder, refresh]);

  return reading;
}
