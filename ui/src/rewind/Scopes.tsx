import type { Choices, RewindParams, Scope } from "../api/generated";
import { Check } from "../parts/components/Check";
import { type Option, Radios } from "../parts/components/Fields";
import { sentence } from "../parts/lib/sentence";
import styles from "./Effects.module.css";

/** What is absent is the engine's default. */
export type Choice = Pick<RewindParams, "scope" | "ownChangesOnly">;

interface Props {
  choices: Choices;
  choice: Choice;
  onChoose: (choice: Choice) => void;
}

export const OWN_CHANGES = "Only this thread's changes";
const CUT = "The later turns leave the screen, and are no longer sent to the model.";
const RETOLD = "As a retelling: the agent starts afresh, and is given the kept turns as text.";

/** It is about files, so it adds them to a choice that had none. */
export function withOwnChanges({ scope }: Choice, choices?: Choices): Choice {
  const hasNoFiles = scope === "conversation" || (!scope && choices?.type === "whatGoesBack");
  return { scope: hasNoFiles ? "both" : scope, ownChangesOnly: true };
}

/**
 * What the dialog asks. The cards promise nothing, since only the plan knows what will happen. `more` shows the third
 * card, as does having chosen it.
 */
export function Scopes({ choices, choice, more, onChoose }: Props & { more: boolean }) {
  const { scope } = choice;
  if (choices.type === "whatGoesBack") {
    const unavailable = choices.filesUnavailable && sentence(choices.filesUnavailable);
    const options: Option<Scope>[] = [
      { value: "conversation", label: "Conversation only" },
      { value: "both", label: "Conversation and files", unavailable },
    ];
    if (more || scope === "files") options.push({ value: "files", label: "Files only", unavailable });
    return (
      <Radios
        label="What goes back"
        options={options}
        value={scope ?? "conversation"}
        onChange={(scope) => onChoose(scope === "conversation" ? { scope } : { ...choice, scope })}
      />
    );
  }
  return (
    <>
      <p role="note" className={styles.reason}>
        {sentence(choices.reason)}
      </p>
      <Check
        type="checkbox"
        label="Also cut the conversation"
        description={choices.retold ? RETOLD : CUT}
        checked={scope === "both"}
        onChange={(event) => onChoose({ ...choice, scope: event.target.checked ? "both" : undefined })}
      />
    </>
  );
}

export function OwnChanges({ choices, choice, onChoose }: Omit<Props, "choices"> & { choices?: Choices }) {
  const ticked = Boolean(choice.ownChangesOnly);
  return (
    <Check
      type="checkbox"
      label={OWN_CHANGES}
      description="Other threads' work and your own edits stay, also inside one file."
      checked={ticked}
      disabled={choices?.type === "whatGoesBack" && Boolean(choices.filesUnavailable)}
      // It appears ticked only in place of the button that had the focus.
      autoFocus={ticked}
      onChange={(event) => onChoose(event.target.checked ? withOwnChanges(choice, choices) : { scope: choice.scope })}
    />
  );
}
