// From what is typed in Settings to what is saved.

import type { Settings, SettingsWriteParams } from "../api/generated";
import { formatNumber } from "../parts/lib/format";

export type Limit = Exclude<keyof Settings, "worktreeCopies">;

/** What the user has typed over the saved settings. */
export type Typed = Partial<Record<keyof Settings, string>>;

/** The engine's own bound. */
const MOST = 100_000_000;

export const VALID_LIMIT = `a whole number from 1 to ${formatNumber(MOST)}`;

/** Digits, which may be grouped as the defaults are shown. Nothing for any other text, or out of range. */
export function parseLimit(text: string): number | undefined {
  const value = /^\s*(\d+|\d{1,3}(,\d{3})+)\s*$/.test(text) ? Number(text.replaceAll(",", "")) : 0;
  return value >= 1 && value <= MOST ? value : undefined;
}

export function firstInvalid({ worktreeCopies: _, ...limits }: Typed): Limit | undefined {
  return Object.entries(limits).find(([, text]) => parseLimit(text) === undefined)?.[0] as Limit | undefined;
}

export function editsIn({ worktreeCopies, ...limits }: Typed): SettingsWriteParams {
  const numbers = Object.entries(limits).map(([key, text]) => [key, parseLimit(text)]);
  const patterns = worktreeCopies?.split(",").flatMap((pattern) => pattern.trim() || []);
  return { ...Object.fromEntries(numbers), ...(patterns && { worktreeCopies: patterns }) };
}

export function removesCheckpoints(edits: SettingsWriteParams, saved: Settings): boolean {
  return (["turnsKept", "daysKept", "maxTotalMb"] as const).some((key) => (edits[key] ?? saved[key]) < saved[key]);
}
