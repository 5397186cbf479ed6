import type { Plan, RewindParams, Scope } from "../api/generated";
import { Callout } from "../parts/components/Callout";
import { Check } from "../parts/components/Check";
import { type Option, Radios } from "../parts/components/Fields";

/** What is absent is the engine's default. */
export type Choice = Pick<RewindParams, "scope" | "ownChangesOnly">;

interface Props {
  plan: Plan;
  choice: Choice;
  /** Whether the further choices are shown. One that has been taken always is. */
  more: boolean;
  onChoose: (choice: Choice) => void;
}

export const OWN_CHANGES = "Only this thread's changes";
const CUT = "The later turns leave the screen, and what the model is sent.";
const RETOLD = "As a retelling: the agent starts afresh, and is given the kept turns as text.";

/** It is about files, so it adds them to a choice that had none. */
export function withOwnChanges({ scope }: Choice, plan?: Plan): Choice {
  const hasNoFiles = scope === "conversation" || (!scope && plan?.choices.type === "whatGoesBack");
  return { scope: hasNoFiles ? "both" : scope, ownChangesOnly: true };
}

/** What the dialog asks. */
export function Scopes(props: Props) {
  const { plan, choice, more, onChoose } = props;
  const hasFiles = plan.choices.type === "filesOnly" || !plan.choices.filesUnavailable;
  return (
    <>
      <Question {...props} />
      {hasFiles && (more || choice.ownChangesOnly) && (
        <Check
          type="checkbox"
          label={OWN_CHANGES}
          description="Other threads' work and your own edits stay, also inside one file. But an edit made while one of this thread's commands ran counts as the thread's."
          checked={Boolean(choice.ownChangesOnly)}
          onChange={(event) => onChoose(event.target.checked ? withOwnChanges(choice, plan) : { scope: choice.scope })}
        />
      )}
    </>
  );
}

function Question({ plan: { choices, warnings }, choice, more, onChoose }: Props) {
  const { scope } = choice;
  if (choices.type === "whatGoesBack") {
    const filesStay = warnings.some(({ code }) => code === "sharedFolder");
    const unavailable = choices.filesUnavailable;
    const options: Option<Scope>[] = [
      { value: "conversation", label: "Conversation only", description: "The files stay." },
      {
        value: "both",
        label: "Conversation and files",
        description: filesStay ? "This time the files have to stay." : "The files go back too.",
        unavailable,
      },
    ];
    if (more || scope === "files")
      options.push({ value: "files", label: "Files only", description: "The turns stay.", unavailable });
    return (
      <Radios
        label="What goes back"
        options={options}
        value={scope ?? "conversation"}
        onChange={(scope) => onChoose(scope === "conversation" ? { scope } : { ...choice, scope })}
      />
    );
  }
  // The way out of a refusal, after which there is nothing else to choose.
  if (scope === "conversation") return null;
  return (
    <>
      <Callout tone="info">{choices.reason}</Callout>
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
