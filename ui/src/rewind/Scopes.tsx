import type { Plan, Scope } from "../api/generated";
import { Callout } from "../components/Callout";
import { Check } from "../components/Check";
import { Radios } from "../components/Fields";

interface Props {
  plan: Plan;
  /** Undefined is the engine's default. */
  scope: Scope | undefined;
  onChoose: (scope: Scope | undefined) => void;
}

const CUT = "The later turns leave the screen, and what the model is sent.";
const RETOLD = "As a retelling: the agent starts afresh, and is given the kept turns as text.";

/** What the dialog asks. */
export function Scopes({ plan: { choices, warnings }, scope, onChoose }: Props) {
  if (choices.type === "whatGoesBack") {
    const filesStay = warnings.some(({ code }) => code === "sharedFolder");
    return (
      <Radios
        label="What goes back"
        options={[
          { value: "conversation", label: "Conversation only", description: "The folder is left as it is now." },
          {
            value: "both",
            label: "Conversation and files",
            description: filesStay ? "This time the files have to stay." : "The folder goes back as well.",
            unavailable: choices.filesUnavailable,
          },
        ]}
        value={scope ?? "conversation"}
        onChange={onChoose}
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
        onChange={(event) => onChoose(event.target.checked ? "both" : undefined)}
      />
    </>
  );
}
