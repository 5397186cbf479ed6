import { Activity, CircleStop, ScrollText } from "lucide-react";
import { useState } from "react";
import type { Process, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { focusComposer } from "../parts/lib/focus";
import { PortLinks } from "../parts/ports/PortLinks";
import { processesOf, stopProcesses, useProcesses } from "../parts/processes/store";
import { useIsCurrent } from "../parts/threads/store";
import { ProcessOutput } from "./ProcessOutput";
import styles from "./processes.module.css";
import { Restarts } from "./Restarts";

/** What the thread's turns left running, and what can be started again. */
export function RunningProcesses({ thread }: { thread: ThreadSummary }) {
  const running = useProcesses(thread.id);
  // One that ends while its output is open stays until that is closed, so that the lines do not vanish unread.
  const [opened, setOpened] = useState<Process>();
  const gone = running.some(({ id }) => id === opened?.id) ? undefined : opened;
  const rows = gone ? [...running, gone] : running;
  return (
    <>
      {rows.length > 0 && (
        <section className={styles.processes} aria-label="Left running">
          <ul>
            {rows.map((process) => (
              <Row
                key={process.id}
                process={process}
                isGone={process === gone}
                isOpen={process.id === opened?.id}
                setOpen={(open) => setOpened(open ? process : undefined)}
              />
            ))}
          </ul>
        </section>
      )}
      <Restarts threadId={thread.id} />
    </>
  );
}

interface RowProps {
  process: Process;
  isGone: boolean;
  isOpen: boolean;
  setOpen: (open: boolean) => void;
}

function Row({ process, isGone, isOpen, setOpen }: RowProps) {
  const { id, threadId, command, ports } = process;
  const stopping = useAction();
  const isCurrent = useIsCurrent(threadId);

  async function stop() {
    await stopProcesses(threadId, [process]);
    if (processesOf(threadId).some((other) => other.id === id)) return;
    if (isOpen) setOpen(false);
    if (!document.activeElement?.matches("input, textarea")) focusComposer();
  }

  return (
    <li>
      <div className={styles.row} data-gone={isGone}>
        <Activity role="img" aria-label={isGone ? "Was running" : "Running"} />
        <code className="one-line" title={command}>
          {command}
        </code>
        <div className={styles.controls}>
          {isGone ? (
            <span role="status">{isCurrent ? "Ended" : "Not connected"}</span>
          ) : (
            <PortLinks computer={computerOf(threadId)} ports={ports} />
          )}
          <Button
            small
            look="quiet"
            icon={ScrollText}
            aria-label={`Output of ${command}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            Output
          </Button>
          {!isGone && (
            <Button
              small
              look="quiet"
              icon={CircleStop}
              aria-label={`Stop ${command}`}
              busy={stopping.busy}
              onClick={() => stopping.run(stop)}
            >
              Stop
            </Button>
          )}
        </div>
      </div>
      {isOpen && <ProcessOutput process={process} follows={!isGone} />}
    </li>
  );
}
