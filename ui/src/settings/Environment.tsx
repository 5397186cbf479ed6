import { CircleAlert, SquareTerminal } from "lucide-react";
import type { ComputerId } from "../api/backend";
import { useWentWithHost } from "../api/failures";
import { environmentOf, readEnvironment, useEnvironment } from "../parts/agents/environment";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Fold } from "../parts/components/Fold";
import { Spinner } from "../parts/components/Spinner";
import { count } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import styles from "./AgentSettings.module.css";

/** Windows has no login shell to read. */
export function EnvironmentRow({ computer }: { computer: ComputerId }) {
  const { environment, error, reading } = useEnvironment(computer);
  if (environment?.shell === null) return null;
  const wentWithHost = useWentWithHost(error);
  const problem = reading || wentWithHost ? undefined : (error?.message ?? environment?.problem);
  const variables = environment?.variables ?? [];
  return (
    <section className={styles.agent} aria-label="Your shell" data-state={problem ? "troubled" : "ready"}>
      {reading ? <Spinner /> : problem ? <CircleAlert /> : <SquareTerminal />}
      <div>
        <header>
          <h3>Your shell</h3>
          <p className="one-line" role="status">
            {reading ? "Reading…" : environment?.shell}
          </p>
        </header>
        {variables.length > 0 && (
          <Fold summary={`Agents and git get ${count(variables.length, "variable")} from it`}>
            <code>{variables.join(" ")}</code>
          </Fold>
        )}
        {problem && <p className={styles.problem}>{sentence(problem)}</p>}
      </div>
      <ReadAgain computer={computer} />
    </section>
  );
}

/** The user's keys and rules may be among what is missing, so it is said where they prompt. */
export function EnvironmentNotice({ computer }: { computer: ComputerId }) {
  const { environment, dismissed } = useEnvironment(computer);
  const problem = environment?.problem;
  if (!problem || dismissed) return null;
  const actions = (
    <>
      <ReadAgain computer={computer} />
      <Button small look="quiet" onClick={() => environmentOf(computer).setState({ dismissed: true })}>
        Dismiss
      </Button>
    </>
  );
  return (
    <Callout tone="warning" actions={actions}>
      {sentence(problem)}
    </Callout>
  );
}

function ReadAgain({ computer }: { computer: ComputerId }) {
  const { reading } = useEnvironment(computer);
  return (
    <Button small busy={reading} onClick={() => reading || readEnvironment(computer, true)}>
      Read again
    </Button>
  );
}
