import { Hand } from "lucide-react";
import { useKeyLabel } from "../parts/actions/bindings";
import { count } from "../parts/lib/format";
import { selectThread, useThreads } from "../parts/threads/store";
import { countWaiting, needsUser, nextThread } from "../parts/threads/waiting";
import styles from "./Sidebar.module.css";

/** How many threads wait for the user. Each press goes to the next of them. */
export function WaitingCount() {
  const waiting = useThreads(countWaiting);
  const key = useKeyLabel("thread.nextInNeed");
  if (waiting === 0) return null;
  const label = `${count(waiting, "thread")} waiting for you`;
  return (
    <button
      type="button"
      className={styles.waiting}
      aria-label={label}
      title={key ? `${label} (${key})` : label}
      onClick={() => selectThread(nextThread(needsUser)?.id)}
    >
      <Hand />
      {waiting}
    </button>
  );
}
