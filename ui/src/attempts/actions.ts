import { type Action, onThread } from "../parts/actions/registry";
import { hasOtherAttempts } from "../parts/threads/attempts";
import { useThreads } from "../parts/threads/store";
import { showCompare } from "./CompareDialog";

export const ATTEMPT_ACTIONS: Action[] = [
  {
    id: "attempts.compare",
    needs: "attempts/compare",
    title: "Compare the attempts",
    group: "Threads",
    key: "Alt+V",
    offer: onThread(showCompare, (thread) => hasOtherAttempts(thread, useThreads.getState().threads)),
  },
];
