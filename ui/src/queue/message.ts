import { CornerDownRight, CornerLeftUp, type LucideIcon, PanelRight } from "lucide-react";
import type { Message, QueuedPrompt } from "../api/generated";

/** How a prompt that the user did not type is shown. */
export interface ShownMessage {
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

export type Origin = Pick<QueuedPrompt, "startedBy" | "sender" | "message">;

/** `text` is what the model reads. It is shown only where no `message` says the same without the engine's words. */
export function describeMessage(text: string, { startedBy, sender, message }: Origin): ShownMessage | undefined {
  switch (startedBy) {
    case "report": {
      const report = message?.type === "report" ? message : undefined;
      return {
        icon: CornerLeftUp,
        kind: "Report from",
        sender: sender?.title,
        ending: report && endingOf(report),
        body: report?.reply ?? text,
      };
    }
    case "parent":
      return { icon: CornerDownRight, kind: "Message from", sender: sender?.title, body: text };
    case "slate": {
      const press = message?.type === "slate" ? message : undefined;
      return {
        icon: PanelRight,
        kind: "From the slate:",
        sender: press?.label,
        body: press?.text ?? text,
        values: press && Object.keys(press.values).length > 0 ? JSON.stringify(press.values) : undefined,
      };
    }
    case "user":
    case "agent":
    case "summary":
      return undefined;
  }
}

function endingOf({ status, error }: Extract<Message, { type: "report" }>): string | undefined {
  switch (status) {
    case "running":
    case "completed":
      return undefined;
    case "stopped":
      return "was stopped";
    case "failed":
      return error ? `failed (${error.replaceAll("\n", " ")})` : "failed";
  }
}
