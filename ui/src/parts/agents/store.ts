// The agents on each computer, and what each can do.

import { useEffect } from "react";
import { createStore, useStore } from "zustand";
import type { ComputerId } from "../../api/backend";
import { call } from "../../api/calls";
import { coalesce } from "../../api/coalesce";
import { perComputer } from "../../api/computers";
import { toApiError, unlessLinkError } from "../../api/errors";
import type { AgentInfo, ApiError, ThreadSummary } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { AGENTS } from "./kinds";

interface State {
  agents?: AgentInfo[];
  error?: ApiError;
}

export const agentsOf = perComputer(() => createStore<State>(() => ({})));

const readerOf = perComputer((computer) =>
  coalesce(async () => {
    try {
      const { agents } = await call("agent/list", { computer });
      // A newer host may have agents that this window cannot show.
      agentsOf(computer).setState({
        agents: agents.filter(({ agent }) => Object.hasOwn(AGENTS, agent)),
        error: undefined,
      });
    } catch (thrown) {
      agentsOf(computer).setState({ error: unlessLinkError(toApiError(thrown)) });
    }
  }),
);

export function refreshAgents(computer: ComputerId): Promise<void> {
  return readerOf(computer)();
}

/** Looks again as the component appears, since an agent may have been installed meanwhile. */
export function useAgents(computer: ComputerId): State {
  useEffect(() => {
    refreshAgents(computer);
  }, [computer]);
  return useStore(agentsOf(computer));
}

/** Undefined until the list has been read. */
export function useAgent({ id, agent: kind }: ThreadSummary): AgentInfo | undefined {
  return useStore(agentsOf(computerOf(id)), ({ agents }) => agents?.find(({ agent }) => agent === kind));
}
