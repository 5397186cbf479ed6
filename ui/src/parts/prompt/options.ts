// What a thread's pickers offer.

import type { Access, AgentInfo, Catalog, Thread } from "../../api/generated";
import { ACCESS, whyUnavailable } from "../agents/kinds";
import { capitalize } from "../lib/format";
import type { Choices } from "./Picker";

export type OptionName = "model" | "effort" | "access";
export type Settings = Pick<Thread, OptionName>;

export interface Option extends Choices {
  name: OptionName;
  purpose: string;
  /** Why nothing can be sent until another value is chosen. */
  problem?: string;
}

/** Stands for null, which leaves it to the agent's own settings. */
const DEFAULT = { value: "", label: "Default" };
const NO_DEFAULT = "The agent’s own settings name no model that it can use.";

export function optionsOf(
  settings: Settings,
  info: AgentInfo | undefined,
  catalog: Catalog | undefined,
  configure: (changes: Partial<Settings>) => unknown,
): Option[] {
  const models = catalog?.models ?? [];
  const usualId = (settings.access === "plan" && catalog?.planModel) || models.find(({ isDefault }) => isDefault)?.id;
  const modelFor = (id: string | null) => models.find((model) => model.id === (id ?? usualId));
  const usual = modelFor(null)?.name;
  const mustChoose = catalog?.needsModel && !usualId && !settings.model;
  const efforts = modelFor(settings.model)?.efforts ?? [];

  const model: Option = {
    name: "model",
    label: "Model",
    purpose: "Choose the model",
    value: settings.model ?? DEFAULT.value,
    shown: modelFor(settings.model)?.name ?? settings.model ?? (mustChoose ? "Choose a model" : "Default model"),
    problem: mustChoose ? `${NO_DEFAULT} Choose one for this thread.` : undefined,
    choices: [
      {
        value: DEFAULT.value,
        label: usual ? `${DEFAULT.label} (${usual})` : DEFAULT.label,
        description: "The one that the agent uses in your terminal.",
        unavailable: catalog?.needsModel ? NO_DEFAULT : undefined,
      },
      ...models.map(({ id, name }) => ({ value: id, label: name })),
    ],
    choose(id) {
      const keepsEffort = settings.effort !== null && modelFor(id)?.efforts.includes(settings.effort);
      return configure({ model: id || null, effort: keepsEffort ? settings.effort : null });
    },
  };
  const effort: Option = {
    name: "effort",
    label: "Effort",
    purpose: "Choose how hard the model thinks",
    value: settings.effort ?? DEFAULT.value,
    shown: `${capitalize(settings.effort ?? DEFAULT.label)} effort`,
    choices: [DEFAULT, ...efforts.map((value) => ({ value, label: capitalize(value) }))],
    choose: (value) => configure({ effort: value || null }),
  };
  const access: Option = {
    name: "access",
    label: "Access",
    purpose: "Choose what the agent may do without asking",
    value: settings.access,
    shown: ACCESS[settings.access].label,
    problem: whyUnavailable(settings.access, catalog),
    choices: (info?.accessModes ?? [settings.access]).map((value) => ({
      value,
      ...ACCESS[value],
      unavailable: whyUnavailable(value, catalog),
    })),
    choose: (value) => configure({ access: value as Access }),
  };
  // Access comes first, so that it stays put when the catalog arrives.
  return efforts.length > 0 || settings.effort ? [access, model, effort] : [access, model];
}
