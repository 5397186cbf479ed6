// Usage and limits, in words.

import type { AgentLimit, LimitState, Usage } from "../api/generated";
import { capitalize, count, formatNearTime, formatNumber } from "../parts/lib/format";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const WORST_FIRST: LimitState[] = ["reached", "overage", "near"];

export function formatCost(dollars: number): string {
  return dollars > 0 && dollars < 0.005 ? "<$0.01" : DOLLARS.format(dollars);
}

/** "12.3K tokens · $0.04". */
export function usageInShort({ inputTokens, outputTokens, costUsd }: Usage): string {
  const tokens = inputTokens + outputTokens;
  const amount = tokens < 1000 ? count(tokens, "token") : `${COMPACT.format(tokens)} tokens`;
  if (!costUsd) return amount;
  return tokens === 0 ? formatCost(costUsd) : `${amount} · ${formatCost(costUsd)}`;
}

export function usageInFull({ inputTokens, cachedTokens, outputTokens, models }: Usage): string {
  const cached = cachedTokens > 0 ? ` (${formatNumber(cachedTokens)} from the cache)` : "";
  const by = models.length > 0 ? `, by ${models.join(" and ")}` : "";
  return `${count(inputTokens, "token")} read${cached} and ${formatNumber(outputTokens)} written${by}`;
}

/** The one that the user most needs to know of, unless all are fine. */
export function pressingLimit(limits: AgentLimit[]): AgentLimit | undefined {
  const fullestFirst = limits.toSorted((a, b) => (b.usedPercent ?? 0) - (a.usedPercent ?? 0));
  return WORST_FIRST.flatMap((state) => fullestFirst.filter((limit) => limit.state === state))[0];
}

/** Follows the limit's name, as in "Weekly limit: 85% used". */
export function standing({ state, usedPercent }: AgentLimit): string {
  if (state === "reached") return "reached";
  if (state === "overage") return "used up, so you pay extra";
  if (usedPercent !== null) return `${Math.floor(usedPercent)}% used`;
  return state === "near" ? "nearly used up" : "not near";
}

export function limitName({ name }: AgentLimit): string {
  return `${capitalize(name)} limit`;
}

export function resetTime({ resetsAt }: AgentLimit): string | undefined {
  return resetsAt === null ? undefined : `resets ${formatNearTime(resetsAt)}`;
}
