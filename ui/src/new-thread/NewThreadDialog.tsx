import { Import } from "lucide-react";
import { useRef, useState } from "react";
import type { ComputerId } from "../api/backend";
import { findComputer, hasCall, LOCAL, useComputer, useComputers, useIsConnected } from "../api/computers";
import type { AgentInfo, AgentKind, ThreadId, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { showAddComputer } from "../computers/AddComputerDialog";
import { AGENTS } from "../parts/agents/kinds";
import { useAgents } from "../parts/agents/store";
import { Button } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { chooseFolder } from "../parts/computers/FolderPicker";
import { discardDraft } from "../parts/drafts/orphans";
import { draftOf, imagesOf, returnToDraft, setDraft, useDraft } from "../parts/drafts/store";
import { sentence } from "../parts/lib/sentence";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { findCommand, optionCommands } from "../parts/prompt/commands";
import { OptionPickers } from "../parts/prompt/OptionPickers";
import { type OptionName, optionsOf } from "../parts/prompt/options";
import { useWarming } from "../parts/prompt/useWarming";
import { attempt } from "../parts/refusals/attempt";
import { type Place, placeOfThread } from "../parts/threads/place";
import { AgentPicker } from "./AgentPicker";
import { describeBase } from "./bases";
import { chooseSettings, settingsFor, useChoices } from "./choices";
import { createThread, DRAFT_ID, hasPrompt } from "./create";
import { DraftBox, NOT_YET, obstacleOf } from "./DraftBox";
import styles from "./NewThread.module.css";
import { Obstacles } from "./Obstacles";
import { PlacePickers, projectsOn } from "./PlacePickers";
import { SessionDialog } from "./SessionDialog";
import { SeveralToggle } from "./SeveralToggle";
import { isConfigurable, useCatalog } from "./useCatalog";
import { usePlace } from "./usePlace";
import { useWays, whyNoAttempts } from "./useWays";
import { useWorktree } from "./useWorktree";
import { WayRows } from "./WayRows";
import { WorktreeFields } from "./WorktreeFields";

type Suggested = { computer: ComputerId; folder?: string };

/** The native picker does not keep keys from the window, so each press would open another. */
let isPicking = false;

async function pickOnce(): Promise<string | null> {
  if (isPicking) return null;
  isPicking = true;
  try {
    return await chooseFolder(LOCAL);
  } finally {
    isPicking = false;
  }
}

/** Without a folder to suggest it begins with the picker, unless there is a computer to choose first. */
export function startNewThread(suggested?: Suggested) {
  return attempt("Could not open the folder", async () => {
    const computer = suggested?.computer ?? LOCAL;
    const mustChoose = !suggested && useComputers.getState().computers.length > 1;
    const folder = mustChoose
      ? ""
      : (suggested?.folder ?? (await (computer === LOCAL ? pickOnce() : chooseFolder(computer))));
    if (folder !== null) showDialog((close) => <NewThreadDialog initial={{ computer, folder }} onClose={close} />);
  });
}

/** Opens the composer, never the picker. A prompt that was begun opens with the folder that it was meant for. */
export function resumeNewThread(suggested: Place = { computer: LOCAL, folder: projectsOn(LOCAL)[0] ?? "" }) {
  const { place } = useChoices.getState();
  return startNewThread(hasPrompt() && place && findComputer(place.computer) ? place : suggested);
}

export function resumeSeveralWays(suggested?: Place) {
  useChoices.setState({ several: true });
  return resumeNewThread(suggested);
}

/** Adds a computer, and goes on to a first thread there. */
export function startOnNewComputer() {
  showAddComputer((computer) => startNewThread({ computer }));
}

export function startSubThread(parent: ThreadSummary) {
  showDialog((close) => <NewThreadDialog initial={placeOfThread(parent)} parent={parent} onClose={close} />);
}

/** For the draft of a thread that is gone. */
export function moveToNewThread(threadId: ThreadId) {
  const computer = computerOf(threadId);
  returnToDraft(DRAFT_ID, draftOf(threadId), imagesOf(threadId));
  discardDraft(threadId);
  return startNewThread({ computer, folder: projectsOn(computer)[0] ?? "" });
}

interface Props extends DialogProps {
  initial: Place;
  parent?: ThreadSummary;
}

function NewThreadDialog({ initial, parent, onClose }: Props) {
  const { place, settledFolder, type, settle, goTo } = usePlace(initial);
  const { computer, folder } = place;
  const connected = useIsConnected(computer);
  const list = useAgents(computer);
  const choices = useChoices();
  const [preferred, setPreferred] = useState(parent?.agent ?? choices.agent);
  const worktree = useWorktree(place, settledFolder);
  const noWorktree = worktree.bases?.problem;
  const canTrySeveral = hasCall(useComputer(computer), "attempts/start") && !parent;
  const several = canTrySeveral && Boolean(choices.several);
  const inWorktree = worktree.wanted && !noWorktree && !several;
  const [openPicker, setOpenPicker] = useState<OptionName>();
  const { text, images } = useDraft(DRAFT_ID);
  const root = useRef<HTMLDivElement>(null);
  const picking = useAction();
  const creating = useAction();

  // One that can no longer be used stays chosen: in its place, Shell would run the prompt as a script.
  const agents = list.agents ?? [];
  const chosen = agents.find(({ agent }) => agent === preferred) ?? agents.find(({ problem }) => !problem);
  const runsScripts = Boolean(chosen && AGENTS[chosen.agent].runsScripts);
  const configurable = isConfigurable(chosen) && !several ? chosen : undefined;
  const settledPlace = { computer, folder: settledFolder };
  const catalog = useCatalog(settledPlace, configurable);
  const ways = useWays({ place: settledPlace, draftId: DRAFT_ID, agents, lead: several ? chosen?.agent : undefined });
  const settings = configurable && settingsFor(choices, computer, configurable, catalog.result);
  const options = settings
    ? optionsOf(settings, chosen, catalog.result, (changes) =>
        chooseSettings(computer, configurable.agent, settings, changes),
      )
    : [];
  const commands = [...optionCommands(options, setOpenPicker), ...NOT_YET];

  const focusPrompt = () => root.current?.querySelector("textarea")?.focus();
  const noAttempts = whyNoAttempts(worktree.bases);
  const obstacle = several ? (noAttempts ?? ways.obstacle) : chosen && obstacleOf(chosen, images.length);
  const canCreate = chosen && connected && !obstacle && (!several || ways.canStart);
  const spare = settings && { ...settledPlace, agent: configurable.agent, access: settings.access };
  const wantsSpare =
    spare && settledFolder && canCreate && !inWorktree && !creating.busy && !findCommand(text, commands);
  useWarming(text, wantsSpare ? { ...spare, model: settings.model ?? undefined } : undefined);
  const error = creating.error ?? picking.error;

  async function create() {
    const command = findCommand(draftOf(DRAFT_ID), commands);
    if (command) return runCommand(command);
    if (!canCreate) return;
    const unsettled = hasPrompt() && options.find(({ problem }) => problem);
    if (unsettled) return setOpenPicker(unsettled.name);
    const { access, model, effort } = settings ?? {};
    const picked = { agent: chosen.agent, access, model: model ?? undefined, effort: effort ?? undefined };
    await createThread({ computer, folder, parentId: parent?.id, ...picked, ...(await worktree.params()) });
    onClose();
  }

  async function startAttempts() {
    if (!canCreate) return;
    await ways.start({ folder }, () => {
      onClose();
      useChoices.setState({ several: false });
    });
  }

  function runCommand(command: () => unknown) {
    command();
    setDraft(DRAFT_ID, "");
  }

  function closeUnlessCompleting() {
    if (!creating.busy && !root.current?.querySelector("[role=listbox]")) onClose();
  }

  function chooseAgent(agent: AgentKind) {
    setPreferred(agent);
    useChoices.setState({ agent });
  }

  const browse = () =>
    picking.run(async () => {
      settle((await chooseFolder(computer, folder)) ?? folder);
      focusPrompt();
    });

  const importConversation = (info: AgentInfo) =>
    showDialog((close) => (
      <SessionDialog
        computer={computer}
        info={info}
        folder={folder}
        access={settings?.access}
        onOpened={onClose}
        onClose={close}
      />
    ));

  return (
    <Dialog
      title={parent ? "New sub-thread" : "New thread"}
      subtitle={parent && `Its replies go to “${parent.title}”`}
      size="large"
      locked={creating.busy}
      onEscape={closeUnlessCompleting}
      aside={
        configurable?.canImport &&
        !parent && (
          <Button
            look="quiet"
            icon={Import}
            disabled={!folder || !connected || inWorktree}
            title={inWorktree ? "A conversation is imported into its own folder, not a worktree" : undefined}
            onClick={() => importConversation(configurable)}
          >
            Import a conversation
          </Button>
        )
      }
      confirm={{
        label: several ? ways.label : text.trim() || images.length > 0 ? "Create and send" : "Create thread",
        run: () => creating.run(several ? startAttempts : create),
        busy: creating.busy,
        disabled: !canCreate,
      }}
      onClose={onClose}
    >
      <div ref={root} className={styles.composer}>
        <PlacePickers
          place={place}
          onComputer={parent ? undefined : goTo}
          onType={type}
          onSettle={settle}
          onBrowse={browse}
          onEnter={focusPrompt}
        />
        <DraftBox
          draftId={DRAFT_ID}
          computer={computer}
          label="First prompt"
          placeholder={runsScripts ? AGENTS.shell.placeholder : `What should ${chosen?.name ?? "the agent"} do?`}
          runsScripts={runsScripts}
          takesImages={Boolean(chosen?.takesImages)}
          commands={commands}
          catalog={catalog}
          {...(several && ways.field)}
          actions={
            !noWorktree &&
            !several && (
              <label className={styles.worktree}>
                <input
                  type="checkbox"
                  checked={inWorktree}
                  onChange={({ target }) => worktree.choose(target.checked)}
                />
                Worktree
              </label>
            )
          }
        >
          {list.agents && !several && (
            <AgentPicker computer={computer} agents={agents} chosen={chosen} onChoose={chooseAgent} />
          )}
          {connected && !list.agents && !list.error && <Waiting>Looking for agents…</Waiting>}
          <OptionPickers options={options} catalog={catalog} open={openPicker} setOpen={setOpenPicker} />
        </DraftBox>
        {inWorktree && worktree.bases && (
          <WorktreeFields
            bases={worktree.bases}
            base={worktree.base}
            branch={worktree.branch}
            onBase={worktree.setBase}
            onBranch={worktree.setBranch}
            onEnter={focusPrompt}
          />
        )}
        {worktree.wanted && !several && (
          <p className={styles.note}>
            {noWorktree
              ? `The thread will work in the folder itself. ${sentence(noWorktree)}`
              : describeBase(worktree.base, worktree.bases)}
          </p>
        )}
        {canTrySeveral && <SeveralToggle on={several} unavailable={noAttempts} onToggled={focusPrompt} />}
        {several && (
          <WayRows
            computer={computer}
            agents={agents}
            ways={ways}
            files="the folder’s files as they are now, uncommitted changes too"
          />
        )}
        <Obstacles computer={computer} obstacle={obstacle} unlisted={list.error} error={error} />
      </div>
    </Dialog>
  );
}
