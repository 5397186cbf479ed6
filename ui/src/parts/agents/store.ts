// The agents on this computer, and what each can do.

import { create } from "zustand";
import { call } from "../../api/backend";
import { coalesce } from "../../api/coalesce";
import { toApiError } from "../../api/errors";
import type { AgentInfo, AgentKind, ApiError } from "../../api/generated";

export const useAgents = create<{ agents?: AgentInfo[]; error?: ApiError }>(() => ({}));

export const refreshAgents = coalesce(async () => {
  try {
    useAgents.setState({ ...(await call("agent/list", {})), error: undefined });
  } catch (thrown) {
    useAgents.setState({ error: toApiError(thrown) });
  }
});

/** Undefined until the list has been read. */
export function useAgent(kind: AgentKind): AgentInfo | undefined {
  return useAgents(({ agents }) => agents?.find(({ agent }) => agent === kind));
}
