// What the agent is told of the change that broke a command.

import Anser from "anser";
import type { BisectState, Trial } from "../api/generated";
import { fenced } from "../parts/markdown/fenced";
import { describeEnd } from "../parts/trials/TrialView";

const LAST_LINES = 40;
const LAST_CHARACTERS = 4000;
const MOST_PATHS = 20;

export function promptFor(command: string, culprit: BisectState, paths: string[], trial: Trial | null): string {
  const output = Anser.ansiToText(trial?.output ?? "").trimEnd();
  const end = [...output.split("\n").slice(-LAST_LINES).join("\n")].slice(-LAST_CHARACTERS).join("");
  const more = paths.length > MOST_PATHS ? `, and ${paths.length - MOST_PATHS} more` : "";
  return [
    `I searched this thread's history for the change that broke this command:\n${fenced(command)}`,
    `It passed just before, and failed${trial ? ` (${describeEnd(trial)})` : ""} just after, ${describeChange(culprit)}`,
    paths.length > 0 && `Changed there: ${paths.slice(0, MOST_PATHS).join(", ")}${more}\n`,
    end && `The end of the command's output:\n${fenced(end)}`,
    "Find out why that change breaks it. Then fix it, keeping what the change was meant to do.",
  ]
    .filter(Boolean)
    .join("\n");
}

/** An agent knows a turn by its prompt, and not by its number. */
function describeChange({ kind, label, preview }: BisectState): string {
  const turn = `the prompt “${preview}”`;
  switch (kind) {
    case "step":
      return `this step of the work on ${turn}:\n${fenced(label)}`;
    case "turn":
      return `changes that were made during the work on ${turn}.\n`;
    case "during":
      return `edits that none of your tool calls made, during the work on ${turn}.\n`;
    case "between":
      return `edits that were made outside this conversation, before ${turn}.\n`;
    case "start":
    case "since":
      return "edits that were made outside this conversation.\n";
  }
}
