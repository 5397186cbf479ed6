import { useEffect, useState } from "react";
import type { ComputerId } from "../api/backend";
import { call } from "../api/calls";
import { connectionOf, nameOf, useComputers } from "../api/computers";
import { toApiError } from "../api/errors";
import type { SearchMatch } from "../api/generated";
import type { Computer } from "../api/generated-link";

interface Answer {
  query: string;
  matches: SearchMatch[];
  problem?: string;
}

interface Search {
  /** Until a computer answers, its matches are those of an earlier query. */
  matches: SearchMatch[];
  /** Whether no match for this query has come yet, and some may still. */
  loading: boolean;
  /** Sentences on the computers whose matches are missing. */
  gaps: string[];
}

/** Searches the conversations of every computer, and takes each answer as it comes. */
export function useSearch(query: string): Search {
  const { computers } = useComputers();
  const [answers, setAnswers] = useState<Record<ComputerId, Answer | undefined>>({});
  const asked = computers.filter((computer) => connectionOf(computer) !== undefined);
  const askedIds = JSON.stringify(asked.map(({ id }) => id));

  useEffect(() => {
    if (!query) return setAnswers({});
    let wanted = true;
    for (const computer of JSON.parse(askedIds) as ComputerId[]) {
      search(computer, query).then((answer) => wanted && setAnswers((all) => ({ ...all, [computer]: answer })));
    }
    return () => {
      wanted = false;
    };
  }, [query, askedIds]);

  if (!query) return { matches: [], loading: false, gaps: [] };
  const awaited = asked.filter(({ id }) => answers[id]?.query !== query);
  const answered = asked.flatMap(({ id }) => (answers[id]?.query === query ? (answers[id] ?? []) : []));
  const hasMatch = answered.some(({ matches }) => matches.length > 0);
  const away = computers.filter((computer) => !asked.includes(computer));
  const names = (some: Computer[]) => some.map(({ id }) => nameOf(id)).join(", ");
  return {
    matches: hasMatch
      ? answered.flatMap(({ matches }) => matches)
      : awaited.flatMap(({ id }) => answers[id]?.matches ?? []),
    loading: awaited.length > 0 && !hasMatch,
    gaps: [
      ...answered.flatMap(({ problem }) => problem ?? []),
      ...(answered.length > 0 && awaited.length > 0 ? [`Still searching on ${names(awaited)}…`] : []),
      ...(away.length > 0 ? [`Not connected, so not searched: the conversations on ${names(away)}.`] : []),
    ],
  };
}

async function search(computer: ComputerId, query: string): Promise<Answer> {
  try {
    const { matches } = await call("thread/search", { computer, query });
    return { query, matches: matches.filter(isDrawable) };
  } catch (thrown) {
    return { query, matches: [], problem: `Could not search on ${nameOf(computer)}: ${toApiError(thrown).message}` };
  }
}

/** One host's malformed match must not cost the others theirs. */
function isDrawable({ thread, snippet }: SearchMatch): boolean {
  return [thread.id, thread.title, ...snippet.map(({ text }) => text)].every((text) => typeof text === "string");
}
