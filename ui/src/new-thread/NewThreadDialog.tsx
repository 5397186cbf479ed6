import { FolderOpen, SquareTerminal } from "lucide-react";
import { useState } from "react";
import type { ComputerId } from "../api/backend";
import { call } from "../api/calls";
import { LOCAL, useComputers, useIsConnected } from "../api/computers";
import type { Access, AgentInfo, AgentKind, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { showAddComputer } from "../computers/AddComputerDialog";
import { LinkNotice } from "../computers/LinkNotice";
import { ACCESS, AGENTS, whyUnavailable } from "../parts/agents/kinds";
import { refreshAgents, useAgents } from "../parts/agents/store";
import { Button } from "../parts/components/Button";
import { Check } from "../parts/components/Check";
import { Field, Radios } from "../parts/components/Fields";
import { Waiting } from "../parts/components/Spinner";
import { ComputerChoice } from "../parts/computers/ComputerChoice";
import { chooseFolder } from "../parts/computers/FolderPicker";
import { Needs } from "../parts/computers/Needs";
import { remembered } from "../parts/lib/remembered";
import { useElapsed } from "../parts/lib/useElapsed";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { attempt } from "../parts/refusals/attempt";
import { Refusal } from "../parts/refusals/Refusal";
import { type Place, placeOfThread } from "../parts/threads/place";
import { selectNewThread, useThreads } from "../parts/threads/store";
import { showSettings } from "../settings/SettingsDialog";
import { SessionDialog } from "./SessionDialog";

/** The most careful first. */
const MODES = Object.keys(ACCESS);
// The access mode is not remembered: full access should be chosen each time.
const usePreference = remembered<{ agent?: AgentKind }>("new-thread", {});

/** Without a folder to suggest it begins with the picker, unless there is a computer to choose first. */
export function startNewThread(suggested?: { computer: ComputerId; folder?: string }) {
  return attempt("Could not open the folder", async () => {
    const computer = suggested?.computer ?? LOCAL;
    const mustChoose = !suggested && useComputers.getState().computers.length > 1;
    const folder = mustChoose ? "" : (suggested?.folder ?? (await chooseFolder(computer)));
    if (folder !== null) showDialog((close) => <NewThreadDialog initial={{ computer, folder }} onClose={close} />);
  });
}

/** Adds a computer, and goes on to a first thread there. */
export function startOnNewComputer() {
  showAddComputer((computer) => startNewThread({ computer }));
}

export function startSubThread(parent: ThreadSummary) {
  showDialog((close) => <NewThreadDialog initial={placeOfThread(parent)} parent={parent} onClose={close} />);
}

interface Props extends DialogProps {
  initial: Place;
  parent?: ThreadSummary;
}

function NewThreadDialog({ initial, parent, onClose }: Props) {
  const [computer, setComputer] = useState(initial.computer);
  const connected = useIsConnected(computer);
  const list = useAgents(computer);
  const slow = useElapsed(150);
  const [preferred, setPreferred] = useState(parent?.agent ?? usePreference.getState().agent);
  const [worktree, setWorktree] = useState(false);
  const [title, setTitle] = useState("");
  // Each computer keeps its own, since a path of one means nothing on another.
  const [typed, setTyped] = useState<Record<ComputerId, string | undefined>>({});
  const initialFolder = computer === initial.computer ? initial.folder : latestProjectOn(computer);
  const folder = typed[computer] ?? initialFolder;
  const setFolder = (path: string) => setTyped((all) => ({ ...all, [computer]: path }));
  const [wantedAccess, setAccess] = useState<Access>("edit");
  const picking = useAction();
  const creating = useAction();

  const agents = list.agents ?? [];
  const usable = agents.filter(({ problem }) => !problem);
  const chosen = usable.find(({ agent }) => agent === preferred) ?? usable[0];
  const modes = chosen && !AGENTS[chosen.agent].runsScripts ? chosen.accessModes : [];
  // Not for the folder as it is typed, since asking starts the agent's program. The thread says if its own differs.
  const catalog = useCall(
    "agent/catalog",
    chosen && modes.length > 0 && initialFolder ? { computer, agent: chosen.agent, folder: initialFolder } : null,
  );
  const looking = connected && !list.agents && !list.error;
  if (looking && !slow && computer === initial.computer) return null;

  const ruledOut = (mode: Access) => (folder === initialFolder ? whyUnavailable(mode, catalog.result) : undefined);
  const open = modes.filter((mode) => !ruledOut(mode));
  // Failing the wanted mode, the nearest that is more careful. Only an agent that has none gets a freer one.
  const access = open.findLast((mode) => MODES.indexOf(mode) <= MODES.indexOf(wantedAccess)) ?? open[0];
  const error = creating.error ?? picking.error;

  const pick = () => picking.run(async () => setFolder((await chooseFolder(computer, folder)) ?? folder));

  async function create() {
    if (!chosen) return;
    const named = (worktree && title.trim()) || undefined;
    const params = { computer, folder, agent: chosen.agent, access, parentId: parent?.id, worktree, title: named };
    await selectNewThread((await call("thread/create", params)).id);
    onClose();
  }

  const openSession = (info: AgentInfo) =>
    showDialog((close) => (
      <SessionDialog
        computer={computer}
        info={info}
        folder={folder}
        access={access}
        onOpened={onClose}
        onClose={close}
      />
    ));

  return (
    <Dialog
      title={parent ? "New sub-thread" : "New thread"}
      subtitle={parent && `Its replies go to “${parent.title}”`}
      size="large"
      aside={
        chosen?.canImport &&
        !parent &&
        !worktree && (
          <Button icon={SquareTerminal} disabled={!folder || !connected} onClick={() => openSession(chosen)}>
            Open a terminal session
          </Button>
        )
      }
      confirm={{
        label: "Create thread",
        run: () => creating.run(create),
        busy: creating.busy,
        disabled: !chosen || !connected,
      }}
      onClose={onClose}
    >
      {!parent && <ComputerChoice value={computer} onChange={setComputer} />}
      {!connected && <LinkNotice computer={computer} />}
      <Field
        label="Folder"
        action={
          !parent && (
            <Button small look="link" onClick={() => showAddComputer(setComputer)}>
              Add a computer
            </Button>
          )
        }
        required
        value={folder}
        onChange={(event) => setFolder(event.target.value)}
        after={
          <Needs computer={computer} call="folder/list">
            <Button icon={FolderOpen} onClick={pick}>
              Choose…
            </Button>
          </Needs>
        }
      />
      <Check
        type="checkbox"
        label="In a new worktree"
        description="A checkout of HEAD on a branch of its own, without your uncommitted changes."
        checked={worktree}
        onChange={({ target }) => setWorktree(target.checked)}
      />
      {worktree && (
        <Field
          label="Title"
          placeholder="Optional. It names the branch too."
          dir="auto"
          value={title}
          onChange={({ target }) => setTitle(target.value)}
        />
      )}
      {list.error && <Refusal error={list.error} onRetry={() => refreshAgents(computer)} />}
      {looking && <Waiting>Looking for agents…</Waiting>}
      {list.agents && (
        <Radios
          label="Agent"
          action={
            usable.length < agents.length && (
              <Button small look="link" onClick={() => showSettings("agents", computer)}>
                Set up agents in Settings
              </Button>
            )
          }
          value={chosen?.agent}
          onChange={(agent) => {
            setPreferred(agent);
            usePreference.setState({ agent });
          }}
          options={agents.map(({ agent, name, problem }) => ({
            value: agent,
            label: name,
            description: AGENTS[agent].description,
            // The cause and the way out take several lines.
            unavailable: problem && "Not set up. Settings says why.",
          }))}
        />
      )}
      {modes.length > 0 && (
        <Radios
          label="Access"
          value={access}
          onChange={setAccess}
          options={modes.map((value) => ({ value, ...ACCESS[value], unavailable: ruledOut(value) }))}
        />
      )}
      {error && (
        <div ref={reveal}>
          <Refusal error={error} />
        </div>
      )}
    </Dialog>
  );
}

/** Empty if the computer has no thread. */
function latestProjectOn(computer: ComputerId): string {
  const there = useThreads.getState().threads?.filter(({ id }) => computerOf(id) === computer) ?? [];
  const [latest] = there.sort((one, other) => other.usedAt - one.usedAt);
  return latest?.worktree?.origin ?? latest?.folder ?? "";
}

/** In a small window the end of the dialog is out of sight. */
function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
