import { useState } from "react";
import { call } from "../api/calls";
import type { TerminalId, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { attempt } from "../parts/refusals/attempt";

const CTRL_C = btoa("\x03");

export type Stopper = (terminalId: TerminalId) => { label: string; run: () => void };

/** Stop is Ctrl+C, which lets a program tidy up and keeps its output. For one that goes on, the next closes its terminal. */
export function useStop(threadId: ThreadId): Stopper {
  const [interrupted, setInterrupted] = useState<TerminalId[]>([]);
  const computer = computerOf(threadId);

  async function interrupt(terminalId: TerminalId) {
    await call("terminal/write", { computer, terminalId, data: CTRL_C });
    setInterrupted((all) => [...all, terminalId]);
  }

  return (terminalId) => {
    const forces = interrupted.includes(terminalId);
    const stop = () => (forces ? call("terminal/close", { computer, terminalId }) : interrupt(terminalId));
    return { label: forces ? "Force stop" : "Stop", run: () => attempt("Could not stop it", stop) };
  };
}
