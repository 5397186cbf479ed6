import { Import } from "lucide-react";
import { useRef, useState } from "react";
import type { ComputerId } from "../api/backend";
import { findComputer, LOCAL, useComputers, useIsConnected } from "../api/computers";
import type { AgentInfo, AgentKind, ThreadId, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { showAddComputer } from "../computers/AddComputerDialog";
import { LinkNotice } from "../computers/LinkNotice";
import { AGENTS } from "../parts/agents/kinds";
import { refreshAgents, useAgents } from "../parts/agents/store";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Waiting } from "../parts/components/Spinner";
import { WithCode } from "../parts/components/WithCode";
import { chooseFolder } from "../parts/computers/FolderPicker";
import { discardDraft } from "../parts/drafts/orphans";
import { draftOf, imagesOf, removeImages, returnToDraft, setDraft, useDraft } from "../parts/drafts/store";
import { Attachments } from "../parts/images/Attachments";
import { sentence } from "../parts/lib/sentence";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { AttachButton } from "../parts/prompt/AttachButton";
import { findCommand, type OwnCommand, optionCommands, THREAD_COMMANDS, withArgument } from "../parts/prompt/commands";
import { OptionPickers } from "../parts/prompt/OptionPickers";
import { type OptionName, optionsOf } from "../parts/prompt/options";
import { PromptField } from "../parts/prompt/PromptField";
import box from "../parts/prompt/prompt.module.css";
import { Refusals } from "../parts/prompt/Refusals";
import { useAttaching } from "../parts/prompt/useAttaching";
import { attempt } from "../parts/refusals/attempt";
import { Refusal } from "../parts/refusals/Refusal";
import { type Place, placeOfThread } from "../parts/threads/place";
import { AgentPicker } from "./AgentPicker";
import { describeBase } from "./bases";
import { chooseSettings, settingsFor, useChoices } from "./choices";
import { createThread, DRAFT_ID, hasPrompt } from "./create";
import styles from "./NewThread.module.css";
import { PlacePickers, projectsOn } from "./PlacePickers";
import { SessionDialog } from "./SessionDialog";
import { usePlace } from "./usePlace";
import { useWorktree } from "./useWorktree";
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

/** An agent may have a command of the same name, which must not be started by one that was meant for Respool. */
const NOT_YET: OwnCommand[] = Object.keys(THREAD_COMMANDS).map((name) => ({
  ...withArgument(name, "", () => {
    throw new Error(`/${name} works once the thread exists.`);
  }),
  hidden: true,
}));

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
  const inWorktree = worktree.wanted && !noWorktree;
  const [openPicker, setOpenPicker] = useState<OptionName>();
  const [refresh, setRefresh] = useState<true>();
  const { text, images } = useDraft(DRAFT_ID);
  const root = useRef<HTMLDivElement>(null);
  const picking = useAction();
  const creating = useAction();

  // One that can no longer be used stays chosen: in its place, Shell would run the prompt as a script.
  const agents = list.agents ?? [];
  const chosen = agents.find(({ agent }) => agent === preferred) ?? agents.find(({ problem }) => !problem);
  const runsScripts = Boolean(chosen && AGENTS[chosen.agent].runsScripts);
  const configurable = chosen && !chosen.problem && !runsScripts ? chosen : undefined;
  // Not for the folder as it is typed, since asking starts the agent's program.
  const reading = useCall(
    "agent/catalog",
    configurable && settledFolder ? { computer, agent: configurable.agent, folder: settledFolder, refresh } : null,
  );
  const catalog = { ...reading, reload: () => (refresh ? reading.reload() : setRefresh(true)) };
  const settings = configurable && settingsFor(choices, computer, configurable, catalog.result);
  const options = settings
    ? optionsOf(settings, chosen, catalog.result, (changes) =>
        chooseSettings(computer, configurable.agent, settings, changes),
      )
    : [];
  const commands = [...optionCommands(options, setOpenPicker), ...NOT_YET];

  const focusPrompt = () => root.current?.querySelector("textarea")?.focus();
  const takesImages = Boolean(chosen?.takesImages);
  const attaching = useAttaching({
    draftId: DRAFT_ID,
    computer,
    takesImages,
    takesDrops: () => true,
    onDone: focusPrompt,
  });
  const obstacle = chosen && obstacleOf(chosen, images.length);
  const canCreate = chosen && connected && !obstacle;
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

  function runCommand(command: () => unknown) {
    command();
    setDraft(DRAFT_ID, "");
  }

  function submit(prompt: string) {
    // A command that was picked from the list has not been typed to its end.
    setDraft(DRAFT_ID, prompt);
    root.current?.closest("form")?.requestSubmit();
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
        label: text.trim() || images.length > 0 ? "Create and send" : "Create thread",
        run: () => creating.run(create),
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
        <div className={box.box} data-dragging={attaching.dragging}>
          <Attachments images={images} onRemove={(image) => removeImages(DRAFT_ID, [image])} />
          <PromptField
            draftId={DRAFT_ID}
            label="First prompt"
            placeholder={runsScripts ? AGENTS.shell.placeholder : `What should ${chosen?.name ?? "the agent"} do?`}
            runsScripts={runsScripts}
            ownCommands={commands}
            catalog={catalog}
            onPaste={attaching.paste}
            onSend={submit}
          />
          <div className={`${box.bar} ${styles.bar}`}>
            {list.agents && <AgentPicker computer={computer} agents={agents} chosen={chosen} onChoose={chooseAgent} />}
            {connected && !list.agents && !list.error && <Waiting>Looking for agents…</Waiting>}
            <OptionPickers options={options} catalog={catalog} open={openPicker} setOpen={setOpenPicker} />
            <div className={box.actions}>
              {!noWorktree && (
                <label className={styles.worktree}>
                  <input
                    type="checkbox"
                    checked={inWorktree}
                    onChange={({ target }) => worktree.choose(target.checked)}
                  />
                  Worktree
                </label>
              )}
              {takesImages && <AttachButton input={attaching.input} onPick={attaching.pick} />}
            </div>
          </div>
        </div>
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
        {worktree.wanted && (
          <p className={styles.note}>
            {noWorktree
              ? `The thread will work in the folder itself. ${sentence(noWorktree)}`
              : describeBase(worktree.base, worktree.bases)}
          </p>
        )}
        {!connected && <LinkNotice computer={computer} />}
        {list.error && <Refusal error={list.error} onRetry={() => refreshAgents(computer)} />}
        {obstacle && (
          <Callout tone="warning">
            <WithCode text={obstacle} />
          </Callout>
        )}
        <Refusals refusals={attaching.refusals} />
        {error && (
          <div ref={reveal}>
            <Refusal error={error} />
          </div>
        )}
      </div>
    </Dialog>
  );
}

function obstacleOf({ name, problem, takesImages }: AgentInfo, images: number): string | undefined {
  if (problem) return `${name} cannot be used. ${sentence(problem)}`;
  return images > 0 && !takesImages ? `${name} takes no images. Remove them, or choose another agent.` : undefined;
}

/** In a small window the end of the dialog is out of sight. */
function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
