import { useCallback, useSyncExternalStore } from "react";
import { useFileOwner } from "./owner";
import { knownFile, watchFiles } from "./resolver";

/** No path has one. */
const SEPARATOR = "\0";

/** For each name, its file in the thread whose text it is. Empty while there is none, or that is not known yet. */
export function useFiles(names: string[]): string[] {
  const threadId = useFileOwner();
  const key = names.join(SEPARATOR);
  const subscribe = useCallback(
    (onAnswer: () => void) =>
      threadId && key ? watchFiles(threadId, { names: key.split(SEPARATOR), onAnswer }) : () => {},
    [threadId, key],
  );
  // As one text, so that an answer which changes nothing draws nothing.
  const read = () => names.map((name) => threadId && knownFile(threadId, name)).join(SEPARATOR);
  return useSyncExternalStore(subscribe, read).split(SEPARATOR);
}
