// What is known of checkpoints outside any turn. It is heard from the start, since it can come before its thread.

import { create } from "zustand";
import { call, listen } from "../../api/backend";
import { coalesce } from "../../api/coalesce";
import { toApiError } from "../../api/errors";
import type { ApiError, Storage } from "../../api/generated";
import { summaryOf } from "../threads/store";

type FirstCheckpoint = { type: "running"; done: number; total: number | null } | { type: "failed"; problem: string };

/** By folder. */
export const useFirstCheckpoints = create<Record<string, FirstCheckpoint | undefined>>(() => ({}));

export const useStorage = create<{ storage?: Storage; error?: ApiError }>(() => ({}));

export const refreshStorage = coalesce(async () => {
  try {
    useStorage.setState({ storage: await call("storage/read", {}), error: undefined });
  } catch (thrown) {
    useStorage.setState({ error: toApiError(thrown) });
  }
});

export function followCheckpoints() {
  listen(({ method, params }) => {
    switch (method) {
      case "checkpoint/progress":
        useFirstCheckpoints.setState({ [params.folder]: { type: "running", done: params.done, total: params.total } });
        break;
      case "checkpoint/ended": {
        const { folder, problem } = params;
        useFirstCheckpoints.setState({ [folder]: problem ? { type: "failed", problem } : undefined });
        refreshStorage();
        break;
      }
      case "turn/ended":
        // The turn has tried again, and says itself how that went.
        forgetFailure(summaryOf(params.threadId)?.folder);
        // Measuring every store is too much for every turn. Only a warning needs checking again.
        if (useStorage.getState().storage?.warning) refreshStorage();
        break;
      case "storage/changed":
        refreshStorage();
    }
  });
  refreshStorage();
}

export function forgetFailure(folder: string | undefined) {
  if (folder && useFirstCheckpoints.getState()[folder]?.type === "failed") {
    useFirstCheckpoints.setState({ [folder]: undefined });
  }
}
