// What New thread's pickers remember, and what they come to with the agents that a computer has.

import type { ComputerId } from "../api/backend";
import type { Access, AgentInfo, AgentKind, Catalog } from "../api/generated";
import { ACCESS, whyUnavailable } from "../parts/agents/kinds";
import { remembered } from "../parts/lib/remembered";
import type { Settings } from "../parts/prompt/options";
import type { Place } from "../parts/threads/place";
import type { Base } from "./bases";

/** One of several attempts at a prompt. */
export interface Way extends Settings {
  agent: AgentKind;
}

interface Choices {
  agent?: AgentKind;
  access?: Access;
  /** By computer and agent, since each has models of its own. */
  models?: Record<string, Pick<Settings, "model" | "effort"> | undefined>;
  /** By project, since not every folder can have one. */
  worktrees?: Record<string, true | undefined>;
  /** What the draft's worktree starts from, by project, and the name of its branch. */
  bases?: Record<string, Base | undefined>;
  branch?: string;
  /** Whether the draft is to be tried several ways. It ends with the start, so that no later prompt costs more unasked. */
  several?: boolean;
  /** By computer, the attempts' rows. */
  ways?: Record<ComputerId, Way[] | undefined>;
  /** Where the draft was last meant to go. */
  place?: Place;
}

export const useChoices = remembered<Choices>("new-thread", {});

/** The most careful first. */
const MODES = Object.keys(ACCESS);

export function settingsFor(choices: Choices, computer: ComputerId, info: AgentInfo, catalog?: Catalog): Settings {
  return fitSettings(wantedOf(choices, computer, info.agent), info, catalog);
}

export function wantedOf(choices: Choices, computer: ComputerId, agent: AgentKind): Settings {
  const { model = null, effort = null } = choices.models?.[modelKey(computer, agent)] ?? {};
  return { access: choices.access ?? "edit", model, effort };
}

/** The nearest to what is wanted that the agent offers. */
export function fitSettings({ model, effort, ...rest }: Settings, info: AgentInfo, catalog?: Catalog): Settings {
  const wanted = MODES.indexOf(rest.access);
  const open = info.accessModes.filter((mode) => !whyUnavailable(mode, catalog));
  // Failing the wanted mode, the nearest that is more careful. Only an agent that has none gets a freer one.
  const access = open.findLast((mode) => MODES.indexOf(mode) <= wanted) ?? open[0] ?? info.accessModes[0] ?? "edit";
  const isGone = model !== null && catalog?.models.length && !catalog.models.some(({ id }) => id === model);
  return isGone ? { access, model: null, effort: null } : { access, model, effort };
}

export function chooseSettings(computer: ComputerId, agent: AgentKind, now: Settings, changes: Partial<Settings>) {
  const { model, effort } = { ...now, ...changes };
  if (changes.access) useChoices.setState({ access: changes.access });
  else useChoices.setState(({ models }) => ({ models: { ...models, [modelKey(computer, agent)]: { model, effort } } }));
}

function modelKey(computer: ComputerId, agent: AgentKind): string {
  return `${agent} ${computer}`;
}
