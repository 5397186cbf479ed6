import type { AgentLimit, Thread, Usage } from "../api/generated";
import { useCall } from "../api/useCall";
import { useNotification } from "../api/useNotification";
import { AGENTS } from "../parts/agents/kinds";
import { capitalize, formatNumber, formatRecentTime } from "../parts/lib/format";
import { Dialog } from "../parts/overlays/Dialog";
import type { DialogProps } from "../parts/overlays/dialogs";
import styles from "./usage.module.css";
import { useLimits } from "./useLimits";
import { formatCost, limitName, resetTime, standing } from "./words";

export function UsageDialog({ thread, onClose }: DialogProps & { thread: Thread }) {
  const { name } = AGENTS[thread.agent];
  const limits = useLimits(thread);
  // A turn can end while this is open.
  const { latest = thread, reload } = useCall("thread/read", { threadId: thread.id, limit: 1 });
  useNotification(({ method, params }) => method === "thread/changed" && params.threadId === thread.id && reload());
  return (
    <Dialog title="Usage and limits" closeLabel="Close" onClose={onClose}>
      <section className={styles.section} aria-label="This thread">
        <h3>This thread</h3>
        {latest.usage ? <Figures usage={latest.usage} agent={name} /> : <p>{name} has reported no usage here.</p>}
      </section>
      <section className={styles.section} aria-label="Your plan">
        <h3>Your plan</h3>
        {limits.map((limit) => (
          <Limit key={limit.name} limit={limit} />
        ))}
        <p>
          {limits.length > 0
            ? `As ${name} last reported it here (${formatRecentTime(Math.max(...limits.map(({ heardAt }) => heardAt)))}).`
            : `${name} has reported no limits.`}
        </p>
      </section>
    </Dialog>
  );
}

function Figures({ usage, agent }: { usage: Usage; agent: string }) {
  const rows = [
    ["Tokens read", formatNumber(usage.inputTokens)],
    ["Of those, from the cache", usage.cachedTokens > 0 && formatNumber(usage.cachedTokens)],
    ["Tokens written", formatNumber(usage.outputTokens)],
    ["Cost", Boolean(usage.costUsd) && formatCost(usage.costUsd ?? 0)],
    [usage.models.length > 1 ? "Models" : "Model", usage.models.join(", ")],
  ] as const;
  return (
    <>
      <dl>
        {rows.map(
          ([label, value]) =>
            value && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      <p>
        Turns that were rewound count too.
        {Boolean(usage.costUsd) && ` The cost is ${agent}’s own estimate, and on a plan is not what you pay.`}
      </p>
    </>
  );
}

function Limit({ limit }: { limit: AgentLimit }) {
  const percent = limit.state === "reached" || limit.state === "overage" ? 100 : limit.usedPercent;
  return (
    <div className={styles.limit} data-state={limit.state}>
      <dl>
        <div>
          <dt>{limitName(limit)}</dt>
          <dd>{capitalize([standing(limit), resetTime(limit)].filter(Boolean).join(" · "))}</dd>
        </div>
      </dl>
      {percent !== null && (
        <div className={styles.bar} aria-hidden="true">
          <div style={{ width: `${Math.min(100, percent)}%` }} />
        </div>
      )}
    </div>
  );
}
