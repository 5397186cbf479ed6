import type { QueuedPrompt, Thread, WaitsFor } from "../api/generated";

/** Neighbours in the queue that wait for the same thing. */
export interface Group {
  waitsFor: WaitsFor | null;
  prompts: [QueuedPrompt, ...QueuedPrompt[]];
}

/** Nothing can be resumed while a prompt is being edited, so then what is held waits for the edit first. */
export function groupsOf({ queue, working }: Thread, editing: boolean): Group[] {
  const groups: Group[] = [];
  for (const prompt of queue) {
    // An older host does not say, and holds all or none.
    const { waitsFor: own = working ? null : "resume" } = prompt;
    const last = groups.at(-1);
    const waitsForEdit = own === "resume" ? editing : last?.waitsFor === "edit";
    const waitsFor = waitsForEdit ? "edit" : own;
    if (last && last.waitsFor === waitsFor) last.prompts.push(prompt);
    else groups.push({ waitsFor, prompts: [prompt] });
  }
  return groups;
}

/** Whether a prompt that is sent now has to wait, even with no turn running. It would go ahead of held ones. */
export function isBlocked({ queue, setup }: Thread): boolean {
  return Boolean(setup) || queue.some(({ waitsFor, held }) => waitsFor === "edit" && !held);
}
