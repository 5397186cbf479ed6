import { useEffect, useState } from "react";
import { addressee, type Method, type Params, type Result } from "./calls";
import { followGit } from "./followGit";
import { type Reading, useCall } from "./useCall";
import { useNotification } from "./useNotification";

/** Their answers change with the repository, even if no file does. */
const OF_GIT: Method[] = ["changes/read", "changes/own"];

/** Like `useCall`, and again whenever the folder may have changed, but never two calls at once. */
export function useFolderCall<M extends Method>(
  folder: string,
  method: M,
  params: Params<M> | null,
): Reading<Result<M>> {
  const reading = useCall(method, params);
  const { loading, reload } = reading;
  const [stale, setStale] = useState(false);

  const computer = params && addressee(params);
  const isOfGit = OF_GIT.includes(method);
  useNotification(({ method, params }, from) => {
    if (from !== computer) return;
    if (method === "thread/changed" || (!isOfGit && method === "folder/changed" && params.folder === folder))
      setStale(true);
  });
  // The watcher does not see all that happens while the user is in another program, such as a commit.
  useEffect(() => {
    const doubt = () => setStale(true);
    if (isOfGit) return computer ? followGit(computer, folder, doubt) : undefined;
    window.addEventListener("focus", doubt);
    return () => window.removeEventListener("focus", doubt);
  }, [isOfGit, computer, folder]);
  useEffect(() => {
    if (!stale || loading) return;
    setStale(false);
    reload();
  }, [stale, loading, reload]);

  return reading;
}
