// The order in which a turn's items are shown, and which of them fold together.

import type { Item, TurnItem } from "../../api/generated";

export type ApprovalContent = Extract<Item, { type: "approval" }>;
/** `item` is for the detail, which may have come shortened. */
export type ApprovalItem = ApprovalContent & { item: TurnItem & { content: ApprovalContent } };

/** An item, with the answered approvals that are about it. */
export interface Step {
  item: TurnItem;
  approvals: ApprovalItem[];
}

export type Row = { type: "step"; step: Step } | { type: "work"; steps: Step[] };

export function isWaiting({ content }: TurnItem): boolean {
  return "state" in content && content.state === "pending";
}

/** Finished work folds up to the next thing that is said. A running call follows its fold, and requests come last. */
export function rowsOf(items: TurnItem[]): Row[] {
  const steps = new Map(items.map((item): [number, Step] => [item.index, { item, approvals: [] }]));
  const asked = new Set<Step>();
  for (const item of items) {
    const call = steps.get(item.callIndex ?? -1);
    if (item.content.type !== "approval" || call?.item.content.type !== "tool") continue;
    if (!isWaiting(item)) {
      call.approvals.push({ ...item.content, item: { ...item, content: item.content } });
      steps.delete(item.index);
    } else if (call.item.content.state === "running" && !call.item.content.progress?.length) {
      // It does not run yet, and its request shows all of it.
      asked.add(call);
    }
  }

  const rows: Row[] = [];
  const requests: Row[] = [];
  let work: Step[] | undefined;
  for (const step of steps.values()) {
    const { content } = step.item;
    if (asked.has(step)) continue;
    if (isWaiting(step.item)) {
      requests.push({ type: "step", step });
    } else if (!folds(content)) {
      rows.push({ type: "step", step });
      if (content.type !== "tool") work = undefined;
    } else if (work) {
      work.push(step);
    } else {
      work = [step];
      rows.push({ type: "work", steps: work });
    }
  }
  return [...rows, ...requests];
}

function folds(content: Item): boolean {
  if (content.type === "tool") return content.state !== "running";
  if (content.type === "thinking") return !content.isNote;
  return content.type === "approval" && content.format !== "plan";
}

export function hasCalls(row: Row): boolean {
  return row.type === "work" && row.steps.some(({ item }) => item.content.type === "tool");
}
