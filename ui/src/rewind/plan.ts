import type { ErrorCode, FilePlan, Plan, Scope, UndoPlan } from "../api/generated";
import { count } from "../parts/lib/format";
import { endingIds, otherEnds, type Stops } from "./background";
import { pathsUpTo } from "./selection";

/** A warning of the engine's, or one of the page's own. */
export interface Concern {
  code?: ErrorCode;
  message: string;
}

/** Whether `plan` asks or warns of something that `seen` did not. */
export function hasNewConcerns(plan: FilePlan, seen: FilePlan | undefined, stops: Stops): boolean {
  const seenStaying = new Set(seen?.skipped.map(({ path }) => path));
  const seenEnding = endingIds(seen, stops);
  return (
    plan.conflicts.length > 0 ||
    plan.warnings.some(({ message }) => !seen?.warnings.some((shown) => shown.message === message)) ||
    otherEnds(plan).some((work) => !seen?.ends.includes(work)) ||
    plan.files.some(({ path }) => seenStaying.has(path)) ||
    endingIds(plan, stops).some((id) => !seenEnding.includes(id))
  );
}

/** Whether `plan` takes back something other than a user who chose `scope`, and had been shown `seen`, expects. */
export function hasUnexpectedScope(plan: Plan, scope: Scope | undefined, seen: Plan | undefined): boolean {
  const expected = scope ?? (seen?.choices.type === "filesOnly" ? "files" : "conversation");
  const retold = plan.choices.type === "filesOnly" && plan.choices.retold && plan.turnsCut > 0;
  return (retold && !seen) || (plan.scope !== expected && plan.warnings.length === 0);
}

/** "3 files", or "1 folder" if no file moves. Undefined if nothing does. */
export function countMoved({ files, folders }: FilePlan): string | undefined {
  if (files.length > 0) return count(files.length, "file");
  return folders.length > 0 ? count(folders.length, "folder") : undefined;
}

/** Without those that only come or go with a listed file. */
export function foldersToName({ files, folders }: FilePlan): string[] {
  const implied = new Set(
    files.flatMap(({ path, action }) => (action === "restore" ? [] : pathsUpTo(path).slice(0, -1))),
  );
  return folders.filter((folder) => !implied.has(folder));
}

/** `move` is what is undone, such as "the rewind". */
export function concernsOfUndo(plan: UndoPlan | undefined, move = "the rewind"): Concern[] | undefined {
  if (!plan?.editedSince.length) return plan?.warnings;
  const message = `This takes away the edits made to ${count(plan.editedSince.length, "file")} since ${move}.`;
  return [{ message }, ...plan.warnings];
}
