import {
  Activity,
  CircleAlert,
  CirclePause,
  Folders,
  GitBranch,
  Hand,
  Hourglass,
  Scissors,
  Server,
  ServerOff,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ComputerId } from "../api/backend";
import { LOCAL, nameOf } from "../api/computers";
import type { ThreadId, ThreadSummary } from "../api/generated";
import { Spinner } from "../parts/components/Spinner";
import { useProcesses } from "../parts/processes/store";
import type { State } from "./outline";
import styles from "./Sidebar.module.css";

const STATES: Record<State, { label: string; icon: ReactNode } | null> = {
  idle: null,
  unread: { label: "Unread", icon: <span className={styles.dot} /> },
  held: { label: "Has held prompts, which run once you resume", icon: <CirclePause /> },
  working: { label: "Working", icon: <Spinner /> },
  settingUp: { label: "Setting its worktree up", icon: <Wrench /> },
  queued: { label: "Waiting for a slot", icon: <Hourglass /> },
  waiting: { label: "Waiting for you", icon: <Hand /> },
  failed: { label: "Its latest turn failed", icon: <CircleAlert /> },
};

/** With `under`, the state is that of a thread which a fold hides. */
export function StateMark({ state, under }: { state: State; under?: boolean }) {
  const look = STATES[state];
  return (
    look && (
      <Mark kind={state} label={under ? `A thread under it: ${look.label}` : look.label}>
        {look.icon}
      </Mark>
    )
  );
}

/** Where the thread works, and how it stands to its parent. */
export function PlaceMarks({ thread: { tie, worktree, sharesFolder } }: { thread: ThreadSummary }) {
  return (
    <>
      {tie === "cut" && (
        <Mark kind="place" label="The turn that started it was cut">
          <Scissors />
        </Mark>
      )}
      {worktree && (
        <Mark kind="place" label={`In a worktree, on ${worktree.branch}`}>
          <GitBranch />
        </Mark>
      )}
      {sharesFolder && (
        <Mark kind="place" label="Shares its folder with another thread">
          <Folders />
        </Mark>
      )}
    </>
  );
}

/** What its turns left running, with the first port. The row's menu has the links, and Stop. */
export function RunningMark({ threadId }: { threadId: ThreadId }) {
  const processes = useProcesses(threadId);
  if (processes.length === 0) return null;
  const named = processes.map(({ command, ports }) => [command, ...ports.map((port) => `:${port}`)].join(" "));
  const port = processes.flatMap(({ ports }) => ports)[0];
  return (
    <Mark kind="running" label={`Left running: ${named.join(", ")}`}>
      <Activity />
      <span className={styles.port}>{port}</span>
    </Mark>
  );
}

/** Nothing for this computer while it is connected. */
export function ComputerMark({ computer, connected }: { computer: ComputerId; connected: boolean }) {
  if (computer === LOCAL && connected) return null;
  return (
    <Mark
      kind={connected ? "place" : "away"}
      label={`On ${nameOf(computer)}${connected ? "" : ", which is not connected"}`}
    >
      {connected ? <Server /> : <ServerOff />}
    </Mark>
  );
}

function Mark({
  kind,
  label,
  children,
}: {
  kind: State | "place" | "away" | "running";
  label: string;
  children: ReactNode;
}) {
  return (
    <span className={styles.mark} data-kind={kind} role="img" aria-label={label} title={label}>
      {children}
    </span>
  );
}
