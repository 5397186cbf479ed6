import { CircleStop, Play, TriangleAlert } from "lucide-react";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Button, IconButton } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { sentence } from "../parts/lib/sentence";
import { PortLinks } from "../parts/ports/PortLinks";
import { showTerminal, useTerminals } from "../parts/terminals/store";
import { runCommand } from "./commands";
import { showProjectEditor } from "./ProjectEditor";
import styles from "./Run.module.css";
import { RunMenu } from "./RunMenu";
import { type Run, runsOf } from "./runs";
import { useProject } from "./useProject";
import { type Stopper, useStop } from "./useStop";

const MOST_BUTTONS = 3;
const MOST_PORTS = 2;

export function RunButtons({ thread }: { thread: ThreadSummary }) {
  return (
    <Needs computer={computerOf(thread.id)} call="project/read">
      <Buttons key={thread.id} thread={thread} />
    </Needs>
  );
}

/** The first few commands, as room allows. The menu has them all. */
function Buttons({ thread }: { thread: ThreadSummary }) {
  const reading = useProject(thread);
  const runs = runsOf(reading.result, useTerminals(thread));
  const stopper = useStop(thread.id);
  const problem = reading.result?.problem;
  return (
    <fieldset className={styles.buttons} aria-label="Commands of the project">
      {problem && (
        <span className={styles.run}>
          <Button look="quiet" small title={sentence(problem)} onClick={() => showProjectEditor(thread)}>
            <TriangleAlert className={styles.warning} />
            Fix respool.toml
          </Button>
        </span>
      )}
      {runs.slice(0, MOST_BUTTONS).map((run) => (
        <RunButton key={run.name} thread={thread} run={run} stopper={stopper} />
      ))}
      <RunMenu thread={thread} reading={reading} runs={runs} stopper={stopper} />
    </fieldset>
  );
}

function RunButton({ thread, run, stopper }: { thread: ThreadSummary; run: Run; stopper: Stopper }) {
  const { name, command, running } = run;
  const stop = running && stopper(running.id);
  return (
    <span className={styles.run} data-running={Boolean(running)}>
      <Button
        look="quiet"
        small
        aria-label={running ? `${name} is running: show its output` : `Run ${name}`}
        title={command}
        onClick={() => (running ? showTerminal(thread.id, running.id) : runCommand(thread, name))}
      >
        {running ? <span className={styles.dot} /> : <Play />}
        <bdi className="one-line">{name}</bdi>
      </Button>
      {running && <PortLinks computer={computerOf(thread.id)} ports={running.ports.slice(0, MOST_PORTS)} />}
      {stop && <IconButton icon={CircleStop} label={`${stop.label} ${name}`} onClick={stop.run} />}
    </span>
  );
}
