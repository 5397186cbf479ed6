// `!command`, which runs in a terminal and is no turn.

import { hasCall, nameOf } from "../api/computers";
import type { ThreadId } from "../api/generated";
import type { Computer } from "../api/generated-link";
import { openTerminal } from "../parts/terminals/store";

/**
 * The command that a draft is, which is empty for "!" alone. A Markdown image, "!!" and "!=" begin none, and neither
 * does the "! " with which a script negates.
 */
export function bangCommand(text: string, isScript: boolean): string | undefined {
  const isCommand = /^!(?![[!=])/.test(text) && !(isScript && /^!\s/.test(text));
  return isCommand ? text.slice(1).trim() : undefined;
}

export function runInTerminal(threadId: ThreadId, computer: Computer | undefined, command: string): Promise<void> {
  if (computer && !hasCall(computer, "terminal/open"))
    throw new Error(`The host on ${nameOf(computer.id)} is too old for terminals. Update it first.`);
  return openTerminal(threadId, command ? { command } : {});
}
