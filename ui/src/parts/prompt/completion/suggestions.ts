import { useEffect } from "react";
import { call } from "../../../api/calls";
import type { SlashCommand, ThreadId } from "../../../api/generated";
import { useCall } from "../../../api/useCall";
import { sentence } from "../../lib/sentence";
import { mention } from "./trigger";

export interface Suggestion {
  /** What goes into the prompt. */
  word: string;
  label: string;
  detail: string;
  /** Whether Enter sends it as it stands, instead of leaving room for more. */
  whole?: boolean;
}

export interface Suggestions {
  label: string;
  items: Suggestion[];
  /** Whether the items are still those of an earlier query. */
  behind?: boolean;
  /** A line under the items, such as why there are none. */
  status?: string;
}

/** Respool's own commands hide the agent's of the same name. */
export function suggestCommands(query: string, own: SlashCommand[], agents: SlashCommand[]): Suggestion[] {
  const wanted = query.toLowerCase();
  const rank = ({ name }: SlashCommand) => (name === query ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2);
  return [...own, ...agents]
    .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
    .filter((command) => !("hidden" in command && command.hidden))
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .sort((a, b) => rank(a) - rank(b))
    .map((command) => ({
      word: `/${command.name}`,
      label: `/${command.name}`,
      detail: command.description,
      whole: own.includes(command) || command.name === query,
    }));
}

/** Searches while there is a query. */
export function useFileSuggestions(threadId: ThreadId | undefined, query: string | undefined): Suggestions {
  const open = threadId !== undefined && query !== undefined;
  const { result, latest, error, reload } = useCall("files/search", open ? { threadId, query } : null);
  // The latest checkpoint answers at once, and a look at the folder then adds what is newer. If the look fails, so does
  // the next turn's checkpoint, which says why.
  useEffect(() => {
    if (open) call("files/search", { threadId, query: "", refresh: true }).then(reload, console.warn);
  }, [threadId, open, reload]);

  const items = (error ? [] : (latest?.paths ?? [])).map((path) => {
    const slash = path.lastIndexOf("/");
    return { word: mention(path), label: path.slice(slash + 1), detail: path.slice(0, slash + 1) };
  });
  const empty = result ? "No file matches" : "Looking for files…";
  return {
    label: "Files",
    items,
    behind: !result && !error,
    status: error ? sentence(error.message) : items[0] ? undefined : empty,
  };
}
