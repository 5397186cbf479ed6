import type { ThreadSummary, TrialParams } from "../../api/generated";
import { remembered } from "../lib/remembered";
import { placeKey, projectOf } from "../threads/place";

/** As typed, so either may be unfit to run. */
interface Typed {
  command: string;
  minutes: string;
}

export interface TrialCommand extends Typed {
  change: (typed: Partial<Typed>) => void;
  /** Whether the engine takes that time limit. */
  hasLimit: boolean;
  /** Nothing until there is a command and a time limit. */
  params?: Required<TrialParams>;
}

const UNTYPED: Typed = { command: "", minutes: "10" };
const MOST_SECONDS = 86_400;

const useTyped = remembered<Record<string, Typed | undefined>>("trial-commands", {});

/** The command to try on a copy of the thread's files. It is remembered for each project, as it is typed. */
export function useTrialCommand(thread: ThreadSummary): TrialCommand {
  const { command, minutes } = useTyped((all) => all[keyOf(thread)]) ?? UNTYPED;
  const timeoutSeconds = Math.round(Number(minutes.replace(",", ".")) * 60);
  const hasLimit = timeoutSeconds >= 1 && timeoutSeconds <= MOST_SECONDS;
  return {
    command,
    minutes,
    change: (typed) => fillTrialCommand(thread, typed),
    hasLimit,
    params: hasLimit && command.trim() ? { threadId: thread.id, command: command.trim(), timeoutSeconds } : undefined,
  };
}

export function fillTrialCommand(thread: ThreadSummary, typed: Partial<Typed>) {
  const key = keyOf(thread);
  useTyped.setState((all) => ({ [key]: { ...(all[key] ?? UNTYPED), ...typed } }));
}

function keyOf(thread: ThreadSummary): string {
  return placeKey(projectOf(thread));
}
