import { createContext, use } from "react";
import type { ThreadId } from "../../api/generated";
import { useSelection } from "../threads/store";

/** For text of a thread that is not in view. `show` brings that thread into view. */
export const FileOwner = createContext<{ threadId: ThreadId; show: () => void } | undefined>(undefined);

/** The thread whose files the text here names. */
export function useFileOwner(): ThreadId | undefined {
  const inView = useSelection((selection) => selection.threadId);
  return use(FileOwner)?.threadId ?? inView;
}
