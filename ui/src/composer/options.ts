// What a thread's pickers offer.

import { call } from "../api/calls";
import type { Access, AgentInfo, Catalog, Thread, ThreadConfigureParams } from "../api/generated";
import { ACCESS, whyUnavailable } from "../parts/agents/kinds";
import { capitalize } from "../parts/lib/format";

export type OptionName = "model" | "effort" | "access";

export interface Option {
  name: OptionName;
  label: string;
  purpose: string;
  value: string;
  /** The value in a word or two, which makes sense without the label. */
  shown: string;
  choices: { value: string; label: string; description?: string; unavailable?: string }[];
  /** Why nothing can be sent until another value is chosen. */
  problem?: string;
  choose: (value: string) => Promise<unknown>;
}

/** Stands for null, which leaves it to the agent's own settings. */
const DEFAULT = { value: "", label: "Default" };
const NO_DEFAULT = "The agent’s own settings name no model that it can use.";

export function optionsOf(thread: Thread, info: AgentInfo | undefined, catalog: Catalog | undefined): Option[] {
  const configure = (changes: Omit<ThreadConfigureParams, "threadId">) =>
    call("thread/configure", { threadId: thread.id, ...changes });
  const models = catalog?.models ?? [];
  const usualId = (thread.access === "plan" && catalog?.planModel) || models.find(({ isDefault }) => isDefault)?.id;
  const modelFor = (id: string | null) => models.find((model) => model.id === (id ?? usualId));
  const usual = modelFor(null)?.name;
  const mustChoose = catalog?.needsModel && !usualId && !thread.model;
  const efforts = modelFor(thread.model)?.efforts ?? [];

  const model: Option = {
    name: "model",
    label: "Model",
    purpose: "Choose the model",
    value: thread.model ?? DEFAULT.value,
    shown: modelFor(thread.model)?.name ?? thread.model ?? (mustChoose ? "Choose a model" : "Default model"),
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
      const keepsEffort = thread.effort !== null && modelFor(id)?.efforts.includes(thread.effort);
      return configure({ model: id || null, effort: keepsEffort ? thread.effort : null });
    },
  };
  const effort: Option = {
    name: "effort",
    label: "Effort",
    purpose: "Choose how hard the model thinks",
    value: thread.effort ?? DEFAULT.value,
    shown: `${capitalize(thread.effort ?? DEFAULT.label)} effort`,
    choices: [DEFAULT, ...efforts.map((value) => ({ value, label: capitalize(value) }))],
    choose: (value) => configure({ effort: value || null }),
  };
  const access: Option = {
    name: "access",
    label: "Access",
    purpose: "Choose what the agent may do without asking",
    value: thread.access,
    shown: ACCESS[thread.access].label,
    problem: whyUnavailable(thread.access, catalog),
    choices: (info?.accessModes ?? [thread.access]).map((value) => ({
      value,
      ...ACCESS[value],
      unavailable: whyUnavailable(value, catalog),
    })),
    choose: (value) => configure({ access: value as Access }),
  };
  // Access comes first, so that it stays put when the catalog arrives.
  return efforts.length > 0 || thread.effort ? [access, model, effort] : [access, model];
}
