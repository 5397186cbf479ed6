import { CircleAlert, CornerDownRight, Hand, Hourglass } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import type { ThreadStatus, ThreadSummary } from "../api/generated";
import { Spinner } from "../components/Spinner";
import { selectThread } from "../threads/store";
import styles from "./Sidebar.module.css";
import { ThreadMenu } from "./ThreadMenu";

const MARKS: Record<ThreadStatus, { label: string; icon: ReactNode } | null> = {
  idle: null,
  working: { label: "Working", icon: <Spinner /> },
  queued: { label: "Waiting for a slot", icon: <Hourglass /> },
  waiting: { label: "Waiting for you", icon: <Hand /> },
  failed: { label: "Its latest turn failed", icon: <CircleAlert /> },
};

/** Deeper threads are indented no further, or their titles would have no room. */
const MAX_INDENT = 5;

export function ThreadRow({ thread, depth, selected }: { thread: ThreadSummary; depth: number; selected: boolean }) {
  const mark = MARKS[thread.status];

  // WebKit can follow the press that opened the menu with a click. Opening the thread would close the menu again.
  function select({ currentTarget }: MouseEvent<HTMLElement>) {
    if (currentTarget.dataset.state !== "open") selectThread(thread.id);
  }

  return (
    <li>
      <ThreadMenu thread={thread}>
        <button type="button" className={styles.row} aria-current={selected} onClick={select}>
          {depth > 0 && <CornerDownRight style={{ marginLeft: 14 * (Math.min(depth, MAX_INDENT) - 1) }} />}
          <span className={`${styles.title} one-line`} dir="auto" title={thread.title}>
            {thread.title}
          </span>
          {mark && (
            <span
              className={styles.mark}
              data-status={thread.status}
              role="img"
              aria-label={mark.label}
              title={mark.label}
            >
              {mark.icon}
            </span>
          )}
        </button>
      </ThreadMenu>
    </li>
  );
}
