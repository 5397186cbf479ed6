// What New thread and Fork share when they make a worktree.

import type { ComputerId } from "../api/backend";
import { findComputer, hasCall, useComputer } from "../api/computers";
import type { WorktreeBases } from "../api/generated";
import { useCall } from "../api/useCall";
import type { Place } from "../parts/threads/place";

/** Nothing until the host has answered, and from one that is too old to. */
export function useBases({ computer, folder }: Place): WorktreeBases | undefined {
  const canAsk = hasCall(useComputer(computer), "worktree/bases");
  return useCall("worktree/bases", canAsk && folder ? { computer, folder } : null).result;
}

/** Has the setup run, after its approval. An older host would refuse the parameters. */
export function withSetup(computer: ComputerId): { setup?: true; ask?: true } {
  return hasCall(findComputer(computer), "process/list") ? { setup: true, ask: true } : {};
}
