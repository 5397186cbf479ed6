// What is known of checkpoints outside any turn. It is heard from the start, since it can come before its thread.

import { createStore, useStore } from "zustand";
import type { ComputerId } from "../../api/backend";
import { call, listen } from "../../api/calls";
import { coalesce } from "../../api/coalesce";
import { onConnected, perComputer } from "../../api/computers";
import { toApiError, unlessLinkError } from "../../api/errors";
import type { ApiError, Storage } from "../../api/generated";
import type { Place } from "../threads/place";
import { summaryOf } from "../threads/store";

type FirstCheckpoint = { type: "running"; done: number; total: number | null } | { type: "failed"; problem: string };

/** By folder. */
export const firstCheckpointsOf = perComputer(() =>
  createStore<Record<string, FirstCheckpoint | undefined>>(() => ({})),
);

export function useFirstCheckpoint({ computer, folder }: Place): FirstCheckpoint | undefined {
  return useStore(firstCheckpointsOf(computer), (folders) => folders[folder]);
}

interface StorageState {
  storage?: Storage;
  error?: ApiError;
}

const storageOf = perComputer(() => createStore<StorageState>(() => ({})));

const readerOf = perComputer((computer) =>
  coalesce(async () => {
    try {
      storageOf(computer).setState({ storage: await call("storage/read", { computer }), error: undefined });
    } catch (thrown) {
      storageOf(computer).setState({ error: unlessLinkError(toApiError(thrown)) });
    }
  }),
);

export function useStorage(computer: ComputerId): StorageState {
  return useStore(storageOf(computer));
}

export function refreshStorage(computer: ComputerId): Promise<void> {
  return readerOf(computer)();
}

export function followCheckpoints() {
  listen(({ method, params }, computer) => {
    switch (method) {
      case "checkpoint/progress":
        firstCheckpointsOf(computer).setState({
          [params.folder]: { type: "running", done: params.done, total: params.total },
        });
        break;
      case "checkpoint/ended": {
        const { folder, problem } = params;
        firstCheckpointsOf(computer).setState({ [folder]: problem ? { type: "failed", problem } : undefined });
        refreshStorage(computer);
        break;
      }
      case "turn/ended":
        // The turn has tried again, and says itself how that went.
        forgetFailure(computer, summaryOf(params.threadId)?.folder);
        // Measuring every store is too much for every turn. Only a warning needs checking again.
        if (storageOf(computer).getState().storage?.warning) refreshStorage(computer);
        break;
      case "storage/changed":
        refreshStorage(computer);
    }
  });
  onConnected((computer) => {
    // A checkpoint's end may have gone unheard.
    firstCheckpointsOf(computer).setState({}, true);
    refreshStorage(computer);
  });
}

export function forgetFailure(computer: ComputerId, folder: string | undefined) {
  if (folder && firstCheckpointsOf(computer).getState()[folder]?.type === "failed") {
    firstCheckpointsOf(computer).setState({ [folder]: undefined });
  }
}
