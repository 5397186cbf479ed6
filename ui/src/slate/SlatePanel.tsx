import type { Slate, ThreadId } from "../api/generated";
import { type Reading, useCall } from "../api/useCall";
import { useNotification } from "../api/useNotification";
import { Markdown } from "../markdown/Markdown";
import { Refusal } from "../refusals/Refusal";
import styles from "./SlatePanel.module.css";

export function useSlate(threadId: ThreadId): Reading<Slate> {
  const slate = useCall("slate/read", { threadId });
  useNotification(({ method, params }) => method === "slate/changed" && params.threadId === threadId && slate.reload());
  return slate;
}

export function SlatePanel({ slate }: { slate: Reading<Slate> }) {
  return (
    <aside className={styles.slate} aria-label="Slate">
      {slate.error && <Refusal error={slate.error} onRetry={slate.reload} />}
      {slate.result?.blocks.map((block) => block.type === "markdown" && <Markdown key={block.id} text={block.text} />)}
    </aside>
  );
}
