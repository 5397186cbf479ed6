import type { PlannedProcess } from "../api/generated";
import { PathList } from "../parts/components/PathList";
import { type Background, otherEnds, type Stops, willEnd } from "./background";
import styles from "./Effects.module.css";
import { Group } from "./Group";

interface Props {
  plan: Background;
  stops?: Stops;
  onStop?: (processId: string, stop: boolean) => void;
}

const NO_STOPS: Stops = new Map();

/** Two groups for a list of effects: the thread's processes with a tick each, and what else ends. */
export function BackgroundWork({ plan, stops = NO_STOPS, onStop }: Props) {
  const { processes = [] } = plan;
  const others = otherEnds(plan);
  const forced = processes.filter(({ mustEnd }) => mustEnd);
  const title = forced.length < processes.length ? "Still running. Tick what is to stop" : "Still running";
  return (
    <>
      <Group title={title} size={processes.length}>
        <ul className={styles.running}>
          {processes.map((process) => (
            <li key={process.id}>
              <label>
                <input
                  type="checkbox"
                  aria-label={`Stop ${process.command}`}
                  checked={willEnd(process, stops)}
                  disabled={process.mustEnd}
                  onChange={({ target }) => onStop?.(process.id, target.checked)}
                />
                <code className="one-line" title={process.command}>
                  {process.command}
                </code>
                <span>{process.ports.map((port) => `:${port}`).join(" ")}</span>
                <span>{process.mustEnd ? "has to stop" : willEnd(process, stops) ? "stops" : "keeps running"}</span>
              </label>
            </li>
          ))}
        </ul>
        {forced.length > 0 && <p className={styles.limits}>{whyForced(forced)}</p>}
      </Group>
      <Group title="Background work that ends" size={others.length}>
        <PathList rows={others.map((path) => ({ path }))} />
      </Group>
    </>
  );
}

function whyForced(forced: PlannedProcess[]): string {
  const why = "This ends the agent’s program, and the commands that it is running.";
  const known = forced.filter(({ restart }) => restart).length;
  if (known === 0) return why;
  const which = known < forced.length ? "some of them" : "them";
  return `${why} Afterwards you can start ${which} again in a terminal.`;
}
