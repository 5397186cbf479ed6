import { useEffect } from "react";
import type { AgentLimit, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useCall } from "../api/useCall";
import { useNotification } from "../api/useNotification";
import { AGENTS } from "../parts/agents/kinds";

/** In milliseconds. No event says that a limit was reset, and a timer for that moment would stand still in sleep. */
const RECHECK = 60_000;

/** The limits of the user's plan with the thread's agent, kept current. */
export function useLimits({ id, agent }: ThreadSummary): AgentLimit[] {
  const computer = computerOf(id);
  const { latest, reload } = useCall("agent/limits", AGENTS[agent].runsScripts ? null : { computer });
  useNotification(({ method }, from) => from === computer && method === "agent/limitsChanged" && reload());
  const limits = latest?.limits.filter((limit) => limit.agent === agent) ?? [];
  const hasLimits = limits.length > 0;
  useEffect(() => {
    const timer = hasLimits ? setInterval(reload, RECHECK) : undefined;
    return () => clearInterval(timer);
  }, [hasLimits, reload]);
  return limits;
}
