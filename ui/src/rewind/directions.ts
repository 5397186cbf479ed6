// A plan always describes the changes that it takes back. Where the user thinks of changes arriving, it is reversed.

import type { ComputerId } from "../api/backend";
import type { ChangeKind, FileChange, Pick, Span } from "../api/generated";
import { showDiff } from "../parts/diff/DiffDialog";

export interface Direction {
  heading: string;
  reversed: boolean;
  actions: Record<ChangeKind, string>;
  picks: Record<Pick, string>;
  /** What follows from keeping a file that collides, if more than that it stays. */
  keeping?: string;
  /** The heading of what the plan skips, if not the usual one. */
  leftOut?: string;
  /** What the user might expect to move, and does not. */
  limits?: string;
}

export const BACK: Direction = {
  heading: "Changes taken back",
  reversed: false,
  actions: { restore: "restore", remove: "remove", bringBack: "bring back" },
  picks: { keep: "Keep as it is", take: "Take it all back" },
  limits: "Commits, pushes, ignored files and anything outside the folder cannot go back.",
};

/** To a saved state, which holds the ignored files that were about to be lost. */
export const BACK_TO_SAVED: Direction = {
  ...BACK,
  limits: "Commits, pushes, anything outside the folder and ignored files that were not saved cannot go back.",
};

export const BACK_ONE_FILE: Direction = { ...BACK, limits: undefined };

export const RETURNING: Direction = { ...BACK, heading: "Changes to the folder", reversed: true, limits: undefined };

/** `destination` is such as "the main folder". */
export function incoming(destination: string): Direction {
  return {
    heading: `Changes to ${destination}`,
    reversed: true,
    actions: { restore: "change", remove: "remove", bringBack: "add" },
    picks: { keep: "Keep as it is", take: "Use the worktree's" },
    keeping: "settles it: a later Apply does not offer this change again.",
    leftOut: "Left out",
    limits: "Ignored files stay behind, and commits arrive as plain edits.",
  };
}

export function linesOf({ reversed }: Direction, { added, removed }: FileChange): { added: number; removed: number } {
  return reversed ? { added: removed, removed: added } : { added, removed };
}

export function showPlanDiff(computer: ComputerId, { heading, reversed }: Direction, span: Span, path?: string) {
  showDiff(heading, { computer, ...span, ...(reversed && { from: span.to, to: span.from }) }, path);
}
