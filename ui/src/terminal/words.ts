import type { Terminal, TerminalExit } from "../api/generated";

/** A shell goes by what runs in it. */
export function tabName({ kind, title, running }: Terminal): string {
  return (kind === "shell" && running) || title;
}

export function describeExit({ code, signal }: TerminalExit): string {
  if (signal) return `Ended by a signal: ${signal}`;
  return code === 0 ? "Finished" : code === null ? "Ended" : `Exited with code ${code}`;
}

/** A Markdown block that nothing in the text can end. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}\n`;
}
