import { useState } from "react";
import { call } from "../api/calls";
import { nameOf } from "../api/computers";
import type { AgentKind, ThreadSummary, Turn } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { AGENTS } from "../parts/agents/kinds";
import { useAgents } from "../parts/agents/store";
import { Button } from "../parts/components/Button";
import { Radios } from "../parts/components/Fields";
import { setDraft } from "../parts/drafts/store";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { selectNewThread } from "../parts/threads/store";
import { showSettings } from "../settings/SettingsDialog";

export const HAND_OVER = "Continue with another agent";
const GO_ON = "The last turn was cut short. Check how far it got, and finish what I asked.";

export function showHandOver(thread: ThreadSummary, turn: Turn) {
  showDialog((close) => <HandOverDialog thread={thread} turn={turn} onClose={close} />);
}

/** A fork in the same folder onto another agent, with the prompt to go on ready to send. */
function HandOverDialog({ thread, turn, onClose }: DialogProps & { thread: ThreadSummary; turn: Turn }) {
  const [picked, setPicked] = useState<AgentKind>();
  const { agents = [] } = useAgents(computerOf(thread.id));
  const { run, busy, error } = useAction();

  const others = agents.filter(
    ({ agent, problem }) => agent !== thread.agent && !problem && !AGENTS[agent].runsScripts,
  );
  const agent = picked ?? others[0]?.agent;

  async function handOver() {
    const made = await call("thread/fork", { threadId: thread.id, turnId: turn.id, agent });
    setDraft(made.id, GO_ON);
    await selectNewThread(made.id);
    onClose();
  }

  return (
    <Dialog
      title={HAND_OVER}
      size="large"
      locked={busy}
      aside={
        !agent && (
          <Button onClick={() => showSettings("agents", computerOf(thread.id))}>Set up agents in Settings</Button>
        )
      }
      confirm={{ label: "Continue", run: () => run(handOver), busy, disabled: !agent }}
      onClose={onClose}
    >
      <p>
        A new thread in the same folder gets this one’s turns, retold as text, and its slate. No file moves, and this
        thread stays as it is. The new agent is sent nothing until you press Send.
      </p>
      {agent ? (
        <Radios
          label="Agent"
          value={agent}
          onChange={setPicked}
          options={others.map(({ agent, name }) => ({
            value: agent,
            label: name,
            description: AGENTS[agent].description,
          }))}
        />
      ) : (
        <p>No other agent is set up on {nameOf(computerOf(thread.id))}.</p>
      )}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
