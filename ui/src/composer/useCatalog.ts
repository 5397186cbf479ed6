import { useCallback, useEffect, useRef, useState } from "react";
import type { Catalog, Thread, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { type Reading, useCall } from "../api/useCall";
import { environmentOf } from "../parts/agents/environment";
import { AGENTS } from "../parts/agents/kinds";

/** The agent's models and commands. A reload asks the agent itself, and keeps the old answer meanwhile. */
export function useCatalog({ id, agent, folder }: ThreadSummary, thread?: Thread): Reading<Catalog> {
  const computer = computerOf(id);
  const [refresh, setRefresh] = useState<true>();
  const catalog = useCall("agent/catalog", AGENTS[agent].runsScripts ? null : { computer, agent, folder, refresh });
  const { reload } = catalog;
  useEffect(
    () => environmentOf(computer).subscribe((now, before) => now.round !== before.round && reload()),
    [computer, reload],
  );
  const askAgain = useCallback(() => {
    setRefresh(true);
    reload();
  }, [reload]);

  // If another model answers than the one listed as the default, the user's settings have changed.
  const answered = thread && (thread.usage?.models.at(-1) ?? null);
  const isOutdated =
    !thread?.model && catalog.latest?.models.some(({ id, isDefault }) => id === answered && !isDefault);
  const seen = useRef(answered);
  useEffect(() => {
    if (isOutdated && seen.current !== undefined && seen.current !== answered) askAgain();
    seen.current = answered;
  }, [answered, isOutdated, askAgain]);

  return { ...catalog, result: catalog.latest, reload: askAgain };
}
