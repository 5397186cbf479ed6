import { FolderOpen } from "lucide-react";
import { useState } from "react";
import { call, pickFolder } from "../api/backend";
import type { Access, AgentKind } from "../api/generated";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { Button } from "../components/Button";
import { Field, Radios } from "../components/Fields";
import { Waiting } from "../components/Spinner";
import { remembered } from "../lib/remembered";
import { useElapsed } from "../lib/useElapsed";
import { Dialog } from "../overlays/Dialog";
import { type DialogProps, showDialog } from "../overlays/dialogs";
import { attempt } from "../refusals/attempt";
import { Refusal } from "../refusals/Refusal";
import { ACCESS, AGENTS } from "../threads/agents";
import { selectNewThread } from "../threads/store";

// The access mode is not remembered: full access should be chosen each time.
const usePreference = remembered<{ agent?: AgentKind }>("new-thread", {});

/** Without a folder to suggest, it begins with the picker. */
export function startNewThread(suggested?: string) {
  return attempt("Could not open the folder", async () => {
    const folder = suggested ?? (await pickFolder());
    if (folder) showDialog((close) => <NewThreadDialog initialFolder={folder} onClose={close} />);
  });
}

function NewThreadDialog({ initialFolder, onClose }: DialogProps & { initialFolder: string }) {
  const list = useCall("agent/list", {});
  const slow = useElapsed(150);
  const preferred = usePreference().agent;
  const [folder, setFolder] = useState(initialFolder);
  const [access, setAccess] = useState<Access>("edit");
  const picking = useAction();
  const creating = useAction();
  if (list.loading && !list.result && !slow) return null;

  const agents = list.result?.agents ?? [];
  const usable = agents.filter(({ problem }) => !problem);
  const chosen = usable.find(({ agent }) => agent === preferred) ?? usable[0];
  const modes = chosen && !AGENTS[chosen.agent].runsScripts ? chosen.accessModes : [];
  const error = creating.error ?? picking.error;

  const pick = () => picking.run(async () => setFolder((await pickFolder()) ?? folder));

  async function create() {
    if (!chosen) return;
    const params = { folder, agent: chosen.agent, access: modes.includes(access) ? access : undefined };
    await selectNewThread((await call("thread/create", params)).id);
    onClose();
  }

  return (
    <Dialog
      title="New thread"
      size="large"
      confirm={{ label: "Create thread", run: () => creating.run(create), busy: creating.busy, disabled: !chosen }}
      onClose={onClose}
    >
      <Field
        label="Folder"
        required
        value={folder}
        onChange={(event) => setFolder(event.target.value)}
        after={
          <Button icon={FolderOpen} onClick={pick}>
            Choose…
          </Button>
        }
      />
      {list.error && <Refusal error={list.error} onRetry={list.reload} />}
      {list.loading && <Waiting>Looking for agents…</Waiting>}
      {list.result && (
        <Radios
          label="Agent"
          value={chosen?.agent}
          onChange={(agent) => usePreference.setState({ agent })}
          options={agents.map(({ agent, name, problem }) => ({
            value: agent,
            label: name,
            description: AGENTS[agent].description,
            unavailable: problem,
          }))}
        />
      )}
      {modes.length > 0 && (
        <Radios
          label="Access"
          value={access}
          onChange={setAccess}
          options={modes.map((value) => ({ value, ...ACCESS[value] }))}
        />
      )}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
