import { ArrowUp, CircleStop } from "lucide-react";
import { useState } from "react";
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
import { sendDraft } from "../parts/drafts/outbox";
import { removeImages, returnToDraft, setDraft, useDraft, useHasClearedDraft } from "../parts/drafts/store";
import { Attachments } from "../parts/images/Attachments";
import { focusComposer } from "../parts/lib/focus";
import { COMMAND_KEY } from "../parts/lib/keys";
import { Refusal } from "../parts/refusals/Refusal";
import { steer } from "../queue/steering";
import { stopThread } from "../queue/stop";
import { WaitingRewind } from "../time-machine/rewindCommand";
import { UsageLine } from "../usage/UsageLine";
import { AttachButton } from "./AttachButton";
import styles from "./Composer.module.css";
import { findCommand, ownCommands } from "./commands";
import { Outbox } from "./Outbox";
import { type OptionName, optionsOf } from "./options";
import { Picker } from "./Picker";
import { PromptField } from "./PromptField";
import { useAttaching } from "./useAttaching";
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
  const { name, runsScripts } = AGENTS[agent];
  const info = useAgent(summary);
  const catalog = useCatalog(summary, thread);
  const { text, images } = useDraft(threadId);
  const [error, setError] = useState<ApiError>();
  const [openPicker, setOpenPicker] = useState<OptionName>();
  const report = (thrown: unknown) => setError(toApiError(thrown));
  useReconnect(computer, () => setError((shown) => (shown && isLinkLost(shown) ? shown : unlessLinkError(shown))));
  const attaching = useAttaching(threadId, Boolean(info?.takesImages), report);

  const options = thread && !runsScripts ? optionsOf(thread, info, catalog.result) : [];
  const unsettled = options.find(({ problem }) => problem);
  const commands = ownCommands({ thread: summary, computer: host, options, openPicker: setOpenPicker });
  const canSteer = working && info?.canSteer && hasCall(host, "queue/steer");
  const canRecall = useHasClearedDraft(threadId);
  const hasOption = (wanted: OptionName) => options.some((option) => option.name === wanted);
  useHandler("composer.model", () => setOpenPicker("model"), hasOption("model"));
  useHandler("composer.effort", () => setOpenPicker("effort"), hasOption("effort"));
  useHandler("composer.access", () => setOpenPicker("access"), hasOption("access"));

  async function send(prompt: string, steered: boolean) {
    if (!prompt.trim() && images.length === 0) return;
    const command = findCommand(prompt, commands);
    if (unsettled && !command) return setOpenPicker(unsettled.name);
    setError(undefined);
    focusComposer();
    if (command) return runCommand(prompt, command);
    onSend();
    const turnId = await sendDraft(threadId, prompt, images).catch(report);
    // If this is refused the prompt is still queued, so it does not return to the draft.
    if (turnId && steered && canSteer && thread) await steer(thread, turnId).catch(report);
  }

  async function runCommand(typed: string, command: () => unknown) {
    setDraft(threadId, "");
    try {
      await command();
    } catch (thrown) {
      // One that may have happened is not left where Enter would repeat it.
      if (!isLinkLost(toApiError(thrown))) returnToDraft(threadId, typed);
      report(thrown);
    }
  }

  const stop = () => stopThread(threadId);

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
          <WithCode text={unsettled.problem} />
        </Callout>
      )}
      {error && <Refusal error={error} />}
      <div className={styles.composer} data-dragging={attaching.dragging}>
        <Attachments images={images} onRemove={(image) => removeImages(threadId, [image])} />
        <PromptField
          thread={summary}
          text={text}
          empty={!text && images.length === 0}
          ownCommands={commands}
          catalog={catalog}
          onPaste={attaching.paste}
          onSend={send}
        />
        <div className={styles.bar}>
          <p className={`${styles.agent} one-line`}>{name}</p>
          {options.map((option) => (
            <Picker
              key={option.name}
              option={option}
              source={option.name === "model" ? catalog : undefined}
              working={working}
              open={openPicker === option.name}
              onOpenChange={(open) =>
                setOpenPicker((now) => (open ? option.name : now === option.name ? undefined : now))
              }
            />
          ))}
          <div className={styles.actions}>
            {thread?.outlook.context && <ContextMeter context={thread.outlook.context} />}
            {info?.takesImages && <AttachButton onPick={attaching.attach} />}
            {working && (
              <Button small icon={CircleStop} onClick={stop}>
                Stop
              </Button>
            )}
            <Button
              small
              look="primary"
              icon={ArrowUp}
              disabled={!text.trim() && images.length === 0}
              onClick={() => send(text, false)}
            >
              {working ? "Queue" : "Send"}
            </Button>
          </div>
        </div>
        <div className={styles.margin}>
          {thread && <UsageLine thread={thread} />}
          {!text && canRecall && <p className={`${styles.keys} one-line`}>↑ recalls the draft that you cleared</p>}
          {text && (
            <p className={`${styles.keys} one-line`}>
              {canSteer && `${COMMAND_KEY}+Enter steers it into this turn · `}Shift+Enter for a new line
            </p>
          )}
        </div>
      </div>
    </>
  );
}
