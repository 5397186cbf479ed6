import type { FileChange, Plan, Scope } from "../api/generated";
import { count, formatNumber } from "../lib/format";

/** "3 files, +42 −17". */
export function summarize(files: FileChange[]): string {
  const total = (lines: "added" | "removed") => formatNumber(files.reduce((sum, file) => sum + file[lines], 0));
  const amount = count(files.length, "file");
  return files.some(({ counted }) => counted) ? `${amount}, +${total("added")} −${total("removed")}` : amount;
}

/** Whether `plan` does something that a user who chose `scope`, and had been shown `seen`, has not agreed to. */
export function holdsSurprise(plan: Plan, scope: Scope | undefined, seen: Plan | undefined): boolean {
  const expected = scope ?? (seen?.choices.type === "filesOnly" ? "files" : "conversation");
  const retold = plan.choices.type === "filesOnly" && plan.choices.retold && plan.turnsCut > 0;
  return (
    (retold && !seen) ||
    (plan.scope !== expected && plan.warnings.length === 0) ||
    plan.warnings.some(({ message }) => !seen?.warnings.some((shown) => shown.message === message)) ||
    plan.ends.some((work) => !seen?.ends.includes(work))
  );
}
