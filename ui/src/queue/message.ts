import { CornerDownRight, CornerLeftUp, type LucideIcon, PanelRight } from "lucide-react";
import type { QueuedPrompt } from "../api/generated";

/** A prompt that the user did not type. */
export interface Message {
  icon: LucideIcon;
  /** The words before the sender's name. */
  kind: string;
  sender?: string;
  /** How a sub-thread's turn ended, unless it simply finished. */
  ending?: string;
  body: string;
  /** The slate's values, as JSON. */
  values?: string;
}

const REPORT = /^(has finished|was stopped|failed \(.*?\))\. (?:It gave no reply\.$|Its reply:\n\n)/;
const PRESS = /^I pressed “(.*?)” on the slate\.\n\n(.*?)(?:\n\nThe slate's values: (\{[^\n]*))?$/s;

/** Parts what was said from the words that the engine puts around it for the model. Any other text stays whole. */
export function messageIn(prompt: Pick<QueuedPrompt, "text" | "startedBy" | "sender">): Message | undefined {
  const { text, startedBy, sender } = prompt;
  switch (startedBy) {
    case "report": {
      const mark = `” (${sender?.id}) `;
      const said = text.includes(mark) ? text.slice(text.indexOf(mark) + mark.length) : "";
      const [opening, ending] = REPORT.exec(said) ?? [];
      return {
        icon: CornerLeftUp,
        kind: "Report from",
        sender: sender?.title,
        ending: ending === "has finished" ? undefined : ending,
        body: opening ? said.slice(opening.length) : text,
      };
    }
    case "parent":
      return { icon: CornerDownRight, kind: "Message from", sender: sender?.title, body: text };
    case "slate": {
      const [, label, body = text, values] = PRESS.exec(text) ?? [];
      return { icon: PanelRight, kind: "From the slate:", sender: label, body, values };
    }
    case "user":
    case "agent":
    case "summary":
      return undefined;
  }
}
