import { SquareTerminal } from "lucide-react";
import type { ThreadId } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { focusComposer } from "../parts/lib/focus";
import { spellOutInvisible } from "../parts/lib/invisible";
import { forgetRestart, useRestarts } from "../parts/processes/restarts";
import { attempt } from "../parts/refusals/attempt";
import { openTerminal } from "../parts/terminals/store";
import styles from "./processes.module.css";

/** Offers each command that had to end with the agent's program. An agent wrote it, so all of it is shown. */
export function Restarts({ threadId }: { threadId: ThreadId }) {
  const commands = useRestarts((all) => all[threadId]);
  return commands?.map((command) => <Restart key={command} threadId={threadId} command={command} />);
}

function Restart({ threadId, command }: { threadId: ThreadId; command: string }) {
  const { run, busy } = useAction();
  const start = () =>
    attempt("Could not start it", async () => {
      await openTerminal(threadId, { command });
      forgetRestart(threadId, command);
    });
  function dismiss() {
    forgetRestart(threadId, command);
    focusComposer();
  }
  const actions = (
    <>
      <Button small icon={SquareTerminal} busy={busy} onClick={() => run(start)}>
        Start it in a terminal
      </Button>
      <Button small look="quiet" onClick={dismiss}>
        Dismiss
      </Button>
    </>
  );
  return (
    <Callout tone="info" stacked actions={actions}>
      <p>This ended with the agent’s program. In a terminal it runs as you, and outlasts a rewind.</p>
      <pre className={styles.command}>{spellOutInvisible(command)}</pre>
    </Callout>
  );
}
