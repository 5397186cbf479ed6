// What New thread's pickers remember, and what they come to with the agents that a computer has.

import { useState } from "react";
import type { ComputerId } from "../api/backend";
import type { Access, AgentInfo, AgentKind, Catalog } from "../api/generated";
import { ACCESS, whyUnavailable } from "../parts/agents/kinds";
import { remembered } from "../parts/lib/remembered";
import type { Settings } from "../parts/prompt/options";
import { type Place, placeKey } from "../parts/threads/place";

interface Choices {
  agent?: AgentKind;
  access?: Access;
  /** By computer and agent, since each has models of its own. */
  models?: Record<string, Pick<Settings, "model" | "effort"> | undefined>;
  /** By project, since not every folder can have one. */
  worktrees?: Record<string, true | undefined>;
  /** Where the draft was last meant to go. */
  place?: Place;
}

export const useChoices = remembered<Choices>("new-thread", {});

/** The most careful first. */
const MODES = Object.keys(ACCESS);

export function settingsFor(choices: Choices, computer: ComputerId, info: AgentInfo, catalog?: Catalog): Settings {
  const wanted = MODES.indexOf(choices.access ?? "edit");
  const open = info.accessModes.filter((mode) => !whyUnavailable(mode, catalog));
  // Failing the wanted mode, the nearest that is more careful. Only an agent that has none gets a freer one.
  const access = open.findLast((mode) => MODES.indexOf(mode) <= wanted) ?? open[0] ?? info.accessModes[0] ?? "edit";
  const { model = null, effort = null } = choices.models?.[modelKey(computer, info.agent)] ?? {};
  const isGone = model !== null && catalog?.models.length && !catalog.models.some(({ id }) => id === model);
  return isGone ? { access, model: null, effort: null } : { access, model, effort };
}

export function chooseSettings(computer: ComputerId, agent: AgentKind, now: Settings, changes: Partial<Settings>) {
  const { model, effort } = { ...now, ...changes };
  if (changes.access) useChoices.setState({ access: changes.access });
  else useChoices.setState(({ models }) => ({ models: { ...models, [modelKey(computer, agent)]: { model, effort } } }));
}

/** As it was last chosen for the project, until it is chosen here: then it also holds while the folder is changed. */
export function useWorktree(place: Place): [boolean, (wanted: boolean) => void] {
  const usual = useChoices(({ worktrees }) => Boolean(worktrees?.[placeKey(place)]));
  const [wanted, setWanted] = useState<boolean>();
  function choose(next: boolean) {
    setWanted(next);
    useChoices.setState(({ worktrees }) => ({ worktrees: { ...worktrees, [placeKey(place)]: next || undefined } }));
  }
  return [wanted ?? usual, choose];
}

function modelKey(computer: ComputerId, agent: AgentKind): string {
  return `${agent} ${computer}`;
}
