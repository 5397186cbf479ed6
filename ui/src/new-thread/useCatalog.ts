import { useState } from "react";
import type { AgentInfo, Catalog } from "../api/generated";
import { type Reading, useCall } from "../api/useCall";
import { AGENTS } from "../parts/agents/kinds";
import type { Place } from "../parts/threads/place";

/** Whether it has an access mode and a model to choose. */
export function isConfigurable(info: AgentInfo | undefined): info is AgentInfo {
  return info !== undefined && !info.problem && !AGENTS[info.agent].runsScripts;
}

/** The agent's models and commands. Not for a folder as it is typed, since asking starts the agent's program. */
export function useCatalog({ computer, folder }: Place, info: AgentInfo | undefined): Reading<Catalog> {
  const [refresh, setRefresh] = useState<true>();
  const params = isConfigurable(info) && folder ? { computer, agent: info.agent, folder, refresh } : null;
  const reading = useCall("agent/catalog", params);
  return { ...reading, reload: () => (refresh ? reading.reload() : setRefresh(true)) };
}
