// What is said of a bisect. The thread may have moved on or gone back since it began, so its findings are in the past tense.

import type { Bisect, BisectState, BisectStateKind, TurnId } from "../api/generated";
import { capitalize, count } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { culpritOf, suspectsOf } from "./states";

const NOT_FOUND_STATUS = 127;

export const QUESTION = "Which step broke it?";
export const STARTING = "Starting the search…";

/** Whether a turn has left the conversation, so that its number may be another's by now. */
export type IsCut = (turnId: TurnId, number: number) => boolean;

interface Finding {
  /** With no full stop. */
  headline: string;
  detail?: string;
}

const CAUSES: Record<BisectStateKind, string | undefined> = {
  start: undefined,
  step: undefined,
  turn: "Respool cannot tell which step made them. A tool call may still have been running.",
  during: "They were made while the turn ran, but not by any of its steps.",
  between: "No turn of this thread made them. They may be yours, another thread’s or a rewind’s.",
  since: "No turn of this thread made them. They may be yours, another thread’s or a rewind’s.",
};

export function describeProgress({ runs, runsLeft, states }: Bisect): string {
  const more = runsLeft - 1;
  // Each further skip adds a run.
  const bound = states.some(({ verdict }) => verdict === "skipped") ? "about" : "at most";
  return more > 0 ? `Run ${runs + 1}, ${bound} ${more} more` : `Run ${runs + 1}`;
}

/** What changed, for the middle of a sentence. */
export function nameChange(state: BisectState, isCut: IsCut): string {
  const turn = nameTurn(state, isCut);
  switch (state.kind) {
    case "start":
      return "the oldest files that are kept";
    case "step":
      return `a step of ${turn}`;
    case "turn":
      return `changes in ${turn}`;
    case "during":
      return `edits during ${turn}`;
    case "between":
      return `edits before ${turn}`;
    case "since":
      return "edits outside this thread’s turns";
  }
}

/** The files that it holds, for the middle of a sentence. */
export function nameFiles(state: BisectState, isCut: IsCut): string {
  if (state.kind !== "start") return `the files after ${nameChange(state, isCut)}`;
  return state.turnId ? `the files before ${nameTurn(state, isCut)}` : nameChange(state, isCut);
}

/** Of one that is no longer under way. */
export function describeFinding(bisect: Bisect, isCut: IsCut): Finding {
  const { result, states, error, runs } = bisect;
  if (bisect.phase === "failed") return { headline: "The search could not go on", detail: sentence(error ?? "") };
  if (!result) {
    const detail = runs > 0 ? `The marks show what it had learnt from ${count(runs, "run")}.` : "No run had ended.";
    return { headline: "The search was stopped", detail };
  }
  switch (result.outcome) {
    case "found": {
      const culprit = culpritOf(bisect);
      if (!culprit) return { headline: result.message };
      return { headline: `${capitalize(nameChange(culprit, isCut))} broke it`, detail: CAUSES[culprit.kind] };
    }
    case "among": {
      if (result.suspects.includes(0)) {
        return {
          headline: "It may never have passed",
          detail:
            "The command skipped the oldest files, with exit code 125, and failed on the first that it judged. If it did pass at the start, what broke it is listed here.",
        };
      }
      return {
        headline: `One of ${count(suspectsOf(bisect).length, "change")} broke it`,
        detail: "The command skipped the files between them, with exit code 125, so they cannot be told apart.",
      };
    }
    case "passesNow": {
      const files = states.at(-1)?.verdict === "skipped" ? "that it did not skip" : "there were when the search began";
      return {
        headline: "The command passed, so no step broke it",
        detail: `It ran on a copy of the newest files ${files}. If it fails for you, it may be flaky, or depend on something outside the copy.`,
      };
    }
    case "failedBefore": {
      const [oldest] = states;
      const isFirst = oldest?.verdict === "fails" && oldest.turnId;
      return {
        headline: `It also fails ${isFirst ? `on the files from before ${nameTurn(oldest, isCut)}` : "on the oldest files that could be judged"}`,
        detail:
          result.trial?.exitCode === NOT_FOUND_STATUS
            ? "It exited with 127, which is how a shell says that it found no such command. Check its spelling."
            : "Only this thread’s turns are searched, so if an earlier thread broke it, search from there. It also ran in a copy with no git history, where all that is ignored or outside the folder is as it is today.",
      };
    }
    case "allSkipped":
      return {
        headline: "The command skipped every run",
        detail: "It exited with 125 each time, which says that the files cannot be judged.",
      };
  }
}

function nameTurn({ turnId, turnNumber }: BisectState, isCut: IsCut): string {
  if (!turnId || turnNumber === null) return "a turn";
  return `${isCut(turnId, turnNumber) ? "cut " : ""}turn ${turnNumber}`;
}
