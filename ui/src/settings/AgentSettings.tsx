import { CircleAlert, CircleCheck, CircleDashed, RefreshCw } from "lucide-react";
import type { ComputerId } from "../api/backend";
import type { AgentHealth, AgentInfo } from "../api/generated";
import { useCall } from "../api/useCall";
import { useEnvironment } from "../parts/agents/environment";
import { AGENTS } from "../parts/agents/kinds";
import { refreshAgents, useAgents } from "../parts/agents/store";
import { Button, IconButton } from "../parts/components/Button";
import { Spinner, Waiting } from "../parts/components/Spinner";
import { WithCode } from "../parts/components/WithCode";
import { sentence } from "../parts/lib/sentence";
import { showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./AgentSettings.module.css";
import { CommandDialog } from "./CommandDialog";
import { EnvironmentRow } from "./Environment";

export function AgentSettings({ computer }: { computer: ComputerId }) {
  const { agents, error } = useAgents(computer);
  const { round } = useEnvironment(computer);
  if (error) return <Refusal error={error} onRetry={() => refreshAgents(computer)} />;
  if (!agents) return <Waiting>Looking for agents…</Waiting>;
  return (
    <div>
      <EnvironmentRow computer={computer} />
      {agents.map(
        (info) =>
          !AGENTS[info.agent].runsScripts && (
            <AgentRow key={`${info.agent} ${round}`} computer={computer} info={info} />
          ),
      )}
    </div>
  );
}

function AgentRow({ computer, info }: { computer: ComputerId; info: AgentInfo }) {
  const { agent, name, path, command } = info;
  const health = useCall("agent/inspect", path ? { computer, agent } : null);
  const answer = health.loading ? undefined : health.result;
  const problem = info.problem ?? answer?.problem ?? (health.loading ? undefined : health.error?.message);
  const state = !path ? "missing" : health.loading ? "checking" : problem ? "troubled" : "ready";

  function checkAgain() {
    refreshAgents(computer);
    health.reload();
  }
  const configure = () =>
    showDialog((close) => <CommandDialog computer={computer} info={info} onSaved={checkAgain} onClose={close} />);

  return (
    <section className={styles.agent} aria-label={name} data-state={state}>
      {MARKS[state]}
      <div>
        <header>
          <h3>{name}</h3>
          <p className="one-line" role="status">
            {state === "missing" ? "Not found" : state === "checking" ? "Checking…" : describe(answer)}
          </p>
        </header>
        {path && <code>{agent === "acp" ? command : path}</code>}
        {problem && (
          <p className={styles.problem}>
            <WithCode text={sentence(problem)} />
          </p>
        )}
      </div>
      <Button small onClick={configure}>
        {agent === "acp" ? "Set command…" : "Set path…"}
      </Button>
      <IconButton icon={RefreshCw} label={`Check ${name} again`} onClick={checkAgain} />
    </section>
  );
}

const MARKS = { missing: <CircleDashed />, checking: <Spinner />, troubled: <CircleAlert />, ready: <CircleCheck /> };

function describe(health: AgentHealth | undefined): string {
  const parts = [health?.version ? `Version ${health.version}` : "Found"];
  if (typeof health?.signedIn === "boolean") parts.push(health.signedIn ? "Signed in" : "Not signed in");
  return parts.join(" · ");
}
