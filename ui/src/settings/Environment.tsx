import { CircleAlert, SquareTerminal } from "lucide-react";
import { readEnvironment, useEnvironment } from "../parts/agents/environment";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Fold } from "../parts/components/Fold";
import { Spinner } from "../parts/components/Spinner";
import { count } from "../parts/lib/format";
import styles from "./AgentSettings.module.css";

/** Windows has no login shell to read. */
export function EnvironmentRow() {
  const { environment, error, reading } = useEnvironment();
  if (environment?.shell === null) return null;
  const problem = reading ? undefined : (error?.message ?? environment?.problem);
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
        {problem && <p className={styles.problem}>{problem}</p>}
      </div>
      <ReadAgain />
    </section>
  );
}

/** The user's keys and rules may be among what is missing, so it is said where they prompt. */
export function EnvironmentNotice() {
  const problem = useEnvironment(({ environment }) => environment?.problem);
  const dismissed = useEnvironment((state) => state.dismissed);
  if (!problem || dismissed) return null;
  const actions = (
    <>
      <ReadAgain />
      <Button small look="quiet" onClick={() => useEnvironment.setState({ dismissed: true })}>
        Dismiss
      </Button>
    </>
  );
  return (
    <Callout tone="warning" actions={actions}>
      {problem}
    </Callout>
  );
}

function ReadAgain() {
  const reading = useEnvironment((state) => state.reading);
  return (
    <Button small busy={reading} onClick={() => reading || readEnvironment(true)}>
      Read again
    </Button>
  );
}
