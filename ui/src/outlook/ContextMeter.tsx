import type { ContextUse } from "../api/generated";
import { formatNumber } from "../parts/lib/format";
import styles from "./outlook.module.css";

const NEARLY_FULL_PERCENT = 80;

export function ContextMeter({ context: { used, limit } }: { context: ContextUse }) {
  if (limit <= 0) return null;
  const percent = Math.min(100, Math.round((100 * used) / limit));
  const words = `${formatNumber(used)} of ${formatNumber(limit)} tokens`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a <meter> cannot be drawn as a ring
    <div
      className={styles.meter}
      role="meter"
      aria-label="Context used"
      aria-valuenow={percent}
      aria-valuetext={words}
      title={`Context used: ${words}`}
      data-nearly-full={percent >= NEARLY_FULL_PERCENT}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6" />
        <circle cx="8" cy="8" r="6" pathLength="100" strokeDasharray={`${percent} 100`} />
      </svg>
      {percent === 0 && used > 0 ? "<1" : percent}%
    </div>
  );
}
