import { type ReactNode, useRef } from "react";
import type { ComputerId } from "../api/backend";
import type { AgentInfo, Catalog, ThreadId } from "../api/generated";
import type { Reading } from "../api/useCall";
import { removeImages, setDraft, useDraft } from "../parts/drafts/store";
import { Attachments } from "../parts/images/Attachments";
import { sentence } from "../parts/lib/sentence";
import { AttachButton } from "../parts/prompt/AttachButton";
import { type OwnCommand, THREAD_COMMANDS, withArgument } from "../parts/prompt/commands";
import { PromptField } from "../parts/prompt/PromptField";
import box from "../parts/prompt/prompt.module.css";
import { Refusals } from "../parts/prompt/Refusals";
import { useAttaching } from "../parts/prompt/useAttaching";
import styles from "./NewThread.module.css";

interface Props {
  draftId: string;
  computer: ComputerId;
  /** The thread whose files @ completes. */
  threadId?: ThreadId;
  label: string;
  placeholder: string;
  runsScripts: boolean;
  takesImages: boolean;
  commands: OwnCommand[];
  catalog: Reading<Catalog>;
  /** At the end of the bar. */
  actions?: ReactNode;
  /** At its start. */
  children?: ReactNode;
}

/** A prompt with its images, for a thread that is yet to be made. Enter confirms the dialog that it is in. */
export function DraftBox({ computer, takesImages, commands, actions, children, ...field }: Props) {
  const { draftId } = field;
  const { images } = useDraft(draftId);
  const root = useRef<HTMLDivElement>(null);
  const onDone = () => root.current?.querySelector("textarea")?.focus();
  const attaching = useAttaching({ draftId, computer, takesImages, takesDrops: () => true, onDone });

  function submit(prompt: string) {
    // A command that was picked from the list has not been typed to its end.
    setDraft(draftId, prompt);
    root.current?.closest("form")?.requestSubmit();
  }

  return (
    <>
      <div ref={root} className={box.box} data-dragging={attaching.dragging}>
        <Attachments images={images} onRemove={(image) => removeImages(draftId, [image])} />
        <PromptField {...field} ownCommands={commands} onPaste={attaching.paste} onSend={submit} />
        <div className={`${box.bar} ${styles.bar}`}>
          {children}
          <div className={box.actions}>
            {actions}
            {takesImages && <AttachButton input={attaching.input} onPick={attaching.pick} />}
          </div>
        </div>
      </div>
      <Refusals refusals={attaching.refusals} />
    </>
  );
}

/** An agent may have a command of the same name, which must not be started by one that was meant for Respool. */
export function refusedCommand(name: string, why: string): OwnCommand {
  const refuse = () => {
    throw new Error(why);
  };
  return { ...withArgument(name, "", refuse), hidden: true };
}

export const NOT_YET = Object.keys(THREAD_COMMANDS).map((name) =>
  refusedCommand(name, `/${name} works once the thread exists.`),
);

/** Why the agent cannot be sent a prompt with this many images. */
export function obstacleOf({ name, problem, takesImages }: AgentInfo, images: number): string | undefined {
  if (problem) return `${name} cannot be used. ${sentence(problem)}`;
  return images > 0 && !takesImages ? `${name} takes no images. Remove them, or choose another agent.` : undefined;
}
