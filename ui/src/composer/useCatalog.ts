import { useEffect, useState } from "react";
import type { Catalog, ThreadSummary } from "../api/generated";
import { type Reading, useCall } from "../api/useCall";
import { useEnvironment } from "../parts/agents/environment";
import { AGENTS } from "../parts/agents/kinds";

/** The agent's models and commands. A reload asks the agent itself, and keeps the old answer meanwhile. */
export function useCatalog({ agent, folder }: ThreadSummary): Reading<Catalog> {
  const [refresh, setRefresh] = useState<true>();
  const catalog = useCall("agent/catalog", AGENTS[agent].runsScripts ? null : { agent, folder, refresh });
  const { reload } = catalog;
  useEffect(() => useEnvironment.subscribe((now, before) => now.round !== before.round && reload()), [reload]);
  return {
    ...catalog,
    result: catalog.latest,
    reload() {
      setRefresh(true);
      reload();
    },
  };
}
