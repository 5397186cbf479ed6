// What a thread's pickers offer.

import { call } from "../api/backend";
import type { Access, AgentInfo, Catalog, Thread, ThreadConfigureParams } from "../api/generated";
import { ACCESS } from "../parts/agents/kinds";

export type OptionName = "model" | "effort" | "access";

export interface Option {
  name: OptionName;
  label: string;
  purpose: string;
  value: string;
  /** The value in a word or two, which makes sense without the label. */
  shown: string;
  choices: { value: string; label: string; description?: string }[];
  choose: (value: string) => Promise<unknown>;
}

/** Stands for null, which leaves it to the agent's own settings. */
const DEFAULT = { value: "", label: "Default" };

export function optionsOf(thread: Thread, info: AgentInfo | undefined, catalog: Catalog | undefined): Option[] {
  const configure = (changes: Omit<ThreadConfigureParams, "threadId">) =>
    call("thread/configure", { threadId: thread.id, ...changes });
  const models = catalog?.models ?? [];
  const modelFor = (id: string | null) => models.find((model) => (id ? model.id === id : model.isDefault));
  const efforts = modelFor(thread.model)?.efforts ?? [];

  const model: Option = {
    name: "model",
    label: "Model",
    purpose: "Choose the model",
    value: thread.model ?? DEFAULT.value,
    shown: modelFor(thread.model)?.name ?? thread.model ?? "Default model",
    choices: [
      { ...DEFAULT, description: "Whichever the agent’s own settings name." },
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
    choices: (info?.accessModes ?? [thread.access]).map((value) => ({ value, ...ACCESS[value] })),
    choose: (value) => configure({ access: value as Access }),
  };
  // Access comes first, so that it stays put when the catalog arrives.
  return efforts.length > 0 || thread.effort ? [access, model, effort] : [access, model];
}

function capitalize(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
