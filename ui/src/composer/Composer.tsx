import { ArrowUp, CircleStop, SquareTerminal } from "lucide-react";
import { useState } from "react";
import { call } from "../api/calls";
import { hasCall, useComputer, useIsConnected } from "../api/computers";
import { isLinkLost, toApiError, unlessLinkError } from "../api/errors";
import type { ApiError, Thread, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useReconnect } from "../api/useNotification";
import { ContextMeter } from "../outlook/ContextMeter";
import { useHandler } from "../parts/actions/registry";
import { AGENTS } from "../parts/agents/kinds";
import { useAgent } from "../parts/agents/store";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { WithCode } from "../parts/components/WithCode";
import { clearDraft, useHasCleared } from "../parts/drafts/cleared";
import { sendDraft } from "../parts/drafts/outbox";
import { removeImages, returnToDraft, setDraft, useDraft } from "../parts/drafts/store";
import { Attachments } from "../parts/images/Attachments";
import { focusComposer } from "../parts/lib/focus";
import { COMMAND_KEY } from "../parts/lib/keys";
import { sentence } from "../parts/lib/sentence";
import { isDialogOpen } from "../parts/overlays/dialogs";
import { AttachButton } from "../parts/prompt/AttachButton";
import { findCommand } from "../parts/prompt/commands";
import { OptionPickers } from "../parts/prompt/OptionPickers";
import { type OptionName, optionsOf, type Settings } from "../parts/prompt/options";
import { PromptField } from "../parts/prompt/PromptField";
import box from "../parts/prompt/prompt.module.css";
import { Refusals } from "../parts/prompt/Refusals";
import { useAttaching } from "../parts/prompt/useAttaching";
import { useWarming } from "../parts/prompt/useWarming";
import { Refusal } from "../parts/refusals/Refusal";
import { isBlocked } from "../queue/groups";
import { steer } from "../queue/steering";
import { stopThread } from "../queue/stop";
import { WaitingRewind } from "../time-machine/rewindCommand";
import { showTimeMachine } from "../time-machine/TimeMachine";
import { UsageLine } from "../usage/UsageLine";
import { bangCommand, runInTerminal } from "./bang";
import styles from "./Composer.module.css";
import { ownCommands } from "./commands";
import { Outbox } from "./Outbox";
import { RunningTurn } from "./RunningTurn";
import { sentPrompts } from "./sentPrompts";
import { useCatalog } from "./useCatalog";

interface Props {
  summary: ThreadSummary;
  /** Absent until it has been read. Typing and sending do not wait for it. */
  thread?: Thread;
  onSend: () => void;
}

export function Composer({ summary, thread, onSend }: Props) {
  const { id: threadId, agent } = summary;
  const computer = computerOf(threadId);
  const host = useComputer(computer);
  const working = useIsConnected(computer) && (thread ?? summary).working;
  const { name, placeholder, runsScripts } = AGENTS[agent];
  const info = useAgent(summary);
  const catalog = useCatalog(summary, thread);
  const { text, images } = useDraft(threadId);
  const [error, setError] = useState<ApiError>();
  /** The command that `error` is about, as it came back to the draft. */
  const [refused, setRefused] = useState<string>();
  if (refused !== undefined && !text.includes(refused)) {
    setRefused(undefined);
    setError(undefined);
  }
  /** What ran in a terminal since the last prompt, newest first, for Up to recall. */
  const [ran, setRan] = useState<string[]>([]);
  const [openPicker, setOpenPicker] = useState<OptionName>();
  const report = (thrown: unknown) => setError(toApiError(thrown));
  useReconnect(computer, () => setError((shown) => (shown && isLinkLost(shown) ? shown : unlessLinkError(shown))));
  const attaching = useAttaching({
    draftId: threadId,
    computer,
    takesImages: Boolean(info?.takesImages),
    takesDrops: () => !isDialogOpen(),
    onDone: focusComposer,
  });

  const configure = (changes: Partial<Settings>) => call("thread/configure", { threadId, ...changes });
  const optionsFor = (settings: Settings) => (runsScripts ? [] : optionsOf(settings, info, catalog.result, configure));
  const options = thread ? optionsFor(thread) : [];
  const running = working && thread ? optionsFor(thread.running ?? thread) : undefined;
  const unsettled = options.find(({ problem }) => problem);
  const commands = ownCommands({ thread: summary, computer: host, options, openPicker: setOpenPicker });
  const canSteer = working && info?.canSteer && hasCall(host, "queue/steer");
  const canRecall = useHasCleared(threadId);
  const hasOption = (wanted: OptionName) => options.some((option) => option.name === wanted);
  useHandler("composer.model", () => setOpenPicker("model"), hasOption("model"));
  useHandler("composer.effort", () => setOpenPicker("effort"), hasOption("effort"));
  useHandler("composer.access", () => setOpenPicker("access"), hasOption("access"));
  useHandler("composer.attach", () => attaching.input.current?.click(), Boolean(info?.takesImages));

  async function send(prompt: string, steered: boolean) {
    if (!prompt.trim() && images.length === 0) return;
    const command = findCommand(prompt, commands) ?? terminalCommand(prompt);
    if (unsettled && !command) return setOpenPicker(unsettled.name);
    setError(undefined);
    setRefused(undefined);
    attaching.forgetRefusals();
    focusComposer();
    if (command) return runCommand(prompt, command);
    onSend();
    setRan([]);
    const turnId = await sendDraft(threadId, prompt, images).catch(report);
    // If this is refused the prompt is still queued, so it does not return to the draft.
    if (turnId && steered && canSteer && thread) await steer(thread, turnId).catch(report);
  }

  function terminalCommand(typed: string) {
    const command = bangCommand(typed, runsScripts);
    if (command === undefined) return undefined;
    return () => {
      setRan([typed, ...ran.filter((earlier) => earlier !== typed)]);
      return runInTerminal(threadId, host, command);
    };
  }

  async function runCommand(typed: string, command: () => unknown) {
    setDraft(threadId, "");
    try {
      await command();
    } catch (thrown) {
      // One that may have happened is not left where Enter would repeat it.
      if (!isLinkLost(toApiError(thrown))) {
        returnToDraft(threadId, typed);
        setRefused(typed);
      }
      report(thrown);
      if (document.activeElement?.closest("[data-pane=terminals]")) focusComposer();
    }
  }

  function stop() {
    // The button goes with the turn.
    focusComposer();
    stopThread(threadId);
  }

  const bang = bangCommand(text, runsScripts);
  const waits = working || (thread && isBlocked(thread));
  const startsTurn = thread && !working && !runsScripts && bang === undefined && !findCommand(text, commands);
  useWarming(text, startsTurn ? { threadId, after: thread.turns.at(-1)?.id } : undefined);
  const clearOrGoBack = () => (text || images.length > 0 ? clearDraft(threadId) : showTimeMachine(summary));

  return (
    <>
      <WaitingRewind thread={summary} />
      <Outbox threadId={threadId} />
      {unsettled?.problem && (
        <Callout
          tone="warning"
          actions={
            <Button small onClick={() => setOpenPicker(unsettled.name)}>
              {unsettled.name === "model" ? "Choose a model" : "Choose another mode"}
            </Button>
          }
        >
          <WithCode text={sentence(unsettled.problem)} />
        </Callout>
      )}
      {running && <RunningTurn running={running} next={options} onStop={stop} />}
      {error && <Refusal error={error} />}
      <Refusals refusals={attaching.refusals} />
      <div className={box.box} data-dragging={attaching.dragging}>
        <Attachments images={images} onRemove={(image) => removeImages(threadId, [image])} />
        <PromptField
          draftId={threadId}
          threadId={threadId}
          label="Prompt"
          placeholder={placeholder}
          runsScripts={runsScripts || bang !== undefined}
          sent={thread && (() => [...ran.map((text) => ({ text, images: [] })), ...sentPrompts(thread)])}
          onDoubleEscape={clearOrGoBack}
          ownCommands={commands}
          catalog={catalog}
          onPaste={attaching.paste}
          onSend={send}
        />
        {bang !== undefined && (
          <p className={styles.bang} role="status">
            {bang ? "Runs in a terminal" : "Opens a terminal"}, and is no turn.{" "}
            {images.length > 0 && "The images stay here. "}
            To send it to {name}, put a space before the “!”.
          </p>
        )}
        <div className={box.bar}>
          <p className={`${styles.agent} one-line`}>{name}</p>
          <OptionPickers
            options={options}
            running={running}
            catalog={catalog}
            open={openPicker}
            setOpen={setOpenPicker}
          />
          <div className={box.actions}>
            {thread?.outlook.context && <ContextMeter context={thread.outlook.context} />}
            {info?.takesImages && <AttachButton input={attaching.input} onPick={attaching.pick} />}
            {working && (
              <Button small icon={CircleStop} onClick={stop}>
                Stop
              </Button>
            )}
            <Button
              small
              look="primary"
              icon={bang === undefined ? ArrowUp : SquareTerminal}
              disabled={!text.trim() && images.length === 0}
              onClick={() => send(text, false)}
            >
              {bang !== undefined ? "Run" : waits ? "Queue" : "Send"}
            </Button>
          </div>
        </div>
        <div className={styles.margin}>
          {thread && <UsageLine thread={thread} />}
          {!text && canRecall && <p className={`${styles.keys} one-line`}>↑ recalls what you cleared</p>}
          {text && (
            <p className={`${styles.keys} one-line`}>
              {canSteer && bang === undefined && `${COMMAND_KEY}+Enter steers it into this turn · `}Shift+Enter for a
              new line
            </p>
          )}
        </div>
      </div>
    </>
  );
}
