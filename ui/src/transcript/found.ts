// How a search and the turns on screen know of each other. Every text that can be searched is a part of its turn,
// with a name that its element has as `data-part`.

import { createContext, use } from "react";
import type { TurnId } from "../api/generated";

export interface Match {
  turnId: TurnId;
  part: string;
  /** In characters, from the start of the part. */
  offset: number;
  /** How many matches the part has before it. */
  ordinal: number;
}

export const PROMPT_PART = "prompt";
export const ERROR_PART = "error";

export function partOf(itemIndex: number, field: "name" | "summary" | "input" | "text" = "text"): string {
  return `${itemIndex}:${field}`;
}

/** The match that the search is at, within its turn. What hides it has to open. */
export const Found = createContext<Match | undefined>(undefined);

export function useFoundIn(part: string | undefined): Match | undefined {
  const found = use(Found);
  return found?.part === part ? found : undefined;
}

export function useFoundInItems(indexes: number[]): Match | undefined {
  const found = use(Found);
  return found && indexes.includes(Number.parseInt(found.part, 10)) ? found : undefined;
}
