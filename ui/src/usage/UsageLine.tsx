import { TriangleAlert } from "lucide-react";
import type { Thread, Usage } from "../api/generated";
import { useHandler } from "../parts/actions/registry";
import { showDialog } from "../parts/overlays/dialogs";
import { UsageDialog } from "./UsageDialog";
import styles from "./usage.module.css";
import { useLimits } from "./useLimits";
import { limitName, pressingLimit, resetTime, standing, usageInFull, usageInShort } from "./words";

/** What the thread has used, and the limit that presses, if one does. */
export function UsageLine({ thread }: { thread: Thread }) {
  const limits = useLimits(thread);
  const pressing = pressingLimit(limits);
  const show = () => showDialog((close) => <UsageDialog thread={thread} onClose={close} />);
  useHandler("thread.usage", show, Boolean(thread.usage) || limits.length > 0);
  if (!thread.usage && !pressing) return null;
  return (
    <button type="button" className={styles.line} title="Usage and limits" onClick={show}>
      {pressing && (
        <span className={styles.pressing}>
          <TriangleAlert />
          <span className="one-line">
            {[`${limitName(pressing)} ${standing(pressing)}`, resetTime(pressing)].filter(Boolean).join(" · ")}
          </span>
        </span>
      )}
      {thread.usage && <span className="one-line">{usageInShort(thread.usage)}</span>}
    </button>
  );
}

export function TurnUsage({ usage }: { usage: Usage }) {
  return (
    <span className={styles.turn} title={usageInFull(usage)}>
      {usageInShort(usage)}
    </span>
  );
}
