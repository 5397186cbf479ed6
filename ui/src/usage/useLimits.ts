import { useEffect } from "react";
import type { AgentKind, AgentLimit } from "../api/generated";
import { useCall } from "../api/useCall";
import { useNotification } from "../api/useNotification";
import { AGENTS } from "../parts/agents/kinds";

/** In milliseconds. No event says that a limit was reset, and a timer for that moment would stand still in sleep. */
const RECHECK = 60_000;

/** The limits of the user's plan with this agent, kept current. */
export function useLimits(agent: AgentKind): AgentLimit[] {
  const { latest, reload } = useCall("agent/limits", AGENTS[agent].runsScripts ? null : {});
  useNotification(({ method }) => method === "agent/limitsChanged" && reload());
  const limits = latest?.limits.filter((limit) => limit.agent === agent) ?? [];
  const hasLimits = limits.length > 0;
  useEffect(() => {
    const timer = hasLimits ? setInterval(reload, RECHECK) : undefined;
    return () => clearInterval(timer);
  }, [hasLimits, reload]);
  return limits;
}
