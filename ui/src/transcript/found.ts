// How a search and the turns on screen know of each other. Every text that can be searched is a part of its turn,
// with a name that its element has as `data-part`.

import { createContext, use } from "react";
import type { TurnId } from "../api/generated";
import type { Reveal } from "../parts/threads/revealCall";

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

export function partOf(
  itemIndex: number,
  field: "name" | "summary" | "input" | "text" | "tail" | "call" = "text",
): string {
  return `${itemIndex}:${field}`;
}

/** Selects the call that was asked for. */
export const REVEALED_CALL = "[data-revealed-call=true]";

/** A call that is asked for opens as a match in it would. */
export function matchOfCall({ turnId, callIndex }: Reveal): Match | undefined {
  return typeof callIndex === "number" ? { turnId, part: partOf(callIndex, "call"), offset: 0, ordinal: 0 } : undefined;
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
