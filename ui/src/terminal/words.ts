import type { Terminal, TerminalExit } from "../api/generated";

/** A shell goes by what runs in it. */
export function tabName({ kind, title, running }: Terminal): string {
  return (kind === "shell" && running) || title;
}

export function describeExit({ code, signal }: TerminalExit): string {
  if (signal) return `Ended by a signal: ${signal}`;
  return code === 0 ? "Finished" : code === null ? "Ended" : `Exited with code ${code}`;
}
