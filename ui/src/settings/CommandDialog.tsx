import { useState } from "react";
import type { ComputerId } from "../api/backend";
import { call } from "../api/calls";
import type { AgentInfo } from "../api/generated";
import { useAction } from "../api/useAction";
import { Field } from "../parts/components/Fields";
import { Waiting } from "../parts/components/Spinner";
import { Dialog } from "../parts/overlays/Dialog";
import type { DialogProps } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { withComputer } from "../parts/threads/place";

const PATH = { label: "Path", help: "The program’s full path. Leave it empty to search the PATH." };
const COMMAND_LINE = {
  label: "Command",
  help: "The whole command line, as in a terminal. It must speak the Agent Client Protocol on its input and output.",
};

export function CommandDialog({
  computer,
  info,
  onSaved,
  onClose,
}: DialogProps & { computer: ComputerId; info: AgentInfo; onSaved: () => void }) {
  const [command, setCommand] = useState(info.command ?? "");
  const { run, busy, error } = useAction();

  async function save() {
    await call("agent/configure", { computer, agent: info.agent, command: command || null, check: true });
    onSaved();
    onClose();
  }

  return (
    <Dialog
      title={withComputer(`How to run ${info.name}`, computer)}
      locked={busy}
      confirm={{ label: "Save", run: () => run(save), busy }}
      onClose={onClose}
    >
      <Field
        {...(info.agent === "acp" ? COMMAND_LINE : PATH)}
        data-initial-focus
        placeholder={info.command ? undefined : (info.path ?? undefined)}
        value={command}
        readOnly={busy}
        onChange={(event) => setCommand(event.target.value)}
      />
      {busy && <Waiting>Checking it…</Waiting>}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
