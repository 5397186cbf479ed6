import { useEffect, useState } from "react";
import type { ComputerId } from "../api/backend";
import { call } from "../api/calls";
import { connectionOf, nameOf, useComputers } from "../api/computers";
import { toApiError } from "../api/errors";
import type { SearchMatch, ThreadId } from "../api/generated";
import type { Computer } from "../api/generated-link";
import { computerOf } from "../api/threadIds";
import { sentence } from "../parts/lib/sentence";

interface Answer {
  query: string;
  threadId?: ThreadId;
  matches: SearchMatch[];
  hasMore?: boolean;
  problem?: string;
}

interface Search {
  /** Until a computer answers, its matches are those of an earlier query. */
  matches: SearchMatch[];
  /** Whether no match for this query has come yet, and some may still. */
  loading: boolean;
  /** Sentences on the matches that are missing. */
  gaps: string[];
}

/** So that one long thread cannot hide the others. */
const PER_THREAD = 3;

/** Searches the conversations of every computer, or one thread's, and takes each answer as it comes. */
export function useSearch(query: string, threadId?: ThreadId): Search {
  const computers = useComputers().computers.filter(({ id }) => !threadId || id === computerOf(threadId));
  const [answers, setAnswers] = useState<Record<ComputerId, Answer | undefined>>({});
  const asked = computers.filter((computer) => connectionOf(computer) !== undefined);
  const askedIds = JSON.stringify(asked.map(({ id }) => id));

  useEffect(() => {
    if (!query) return setAnswers({});
    let wanted = true;
    for (const computer of JSON.parse(askedIds) as ComputerId[]) {
      search(computer, query, threadId).then(
        (answer) => wanted && setAnswers((all) => ({ ...all, [computer]: answer })),
      );
    }
    return () => {
      wanted = false;
    };
  }, [query, threadId, askedIds]);

  if (!query) return { matches: [], loading: false, gaps: [] };
  const inScope = (id: ComputerId) => (answers[id]?.threadId === threadId ? answers[id] : undefined);
  const awaited = asked.filter(({ id }) => inScope(id)?.query !== query);
  const answered = asked.flatMap(({ id }) => (inScope(id)?.query === query ? (answers[id] ?? []) : []));
  const hasMatch = answered.some(({ matches }) => matches.length > 0);
  const away = computers.filter((computer) => !asked.includes(computer));
  const names = (some: Computer[]) => some.map(({ id }) => nameOf(id)).join(", ");
  return {
    matches: hasMatch
      ? answered.flatMap(({ matches }) => matches)
      : awaited.flatMap(({ id }) => inScope(id)?.matches ?? []),
    loading: awaited.length > 0 && !hasMatch,
    gaps: [
      ...(answered.some(({ hasMore }) => hasMore)
        ? ["More turns match than are shown. Add a word to find older ones."]
        : []),
      ...answered.flatMap(({ problem }) => problem ?? []),
      ...(answered.length > 0 && awaited.length > 0 ? [`Still searching on ${names(awaited)}…`] : []),
      ...(away.length > 0 ? [`Not connected, so not searched: the conversations on ${names(away)}.`] : []),
    ],
  };
}

async function search(computer: ComputerId, query: string, threadId?: ThreadId): Promise<Answer> {
  try {
    const within = threadId ? { threadId } : { perThread: PER_THREAD };
    const { matches, hasMore } = await call("thread/search", { computer, query, ...within });
    return { query, threadId, matches: matches.filter(isDrawable), hasMore };
  } catch (thrown) {
    return {
      query,
      threadId,
      matches: [],
      problem: sentence(`Could not search on ${nameOf(computer)}: ${toApiError(thrown).message}`),
    };
  }
}

/** One host's malformed match must not cost the others theirs. */
function isDrawable({ thread, snippet }: SearchMatch): boolean {
  return [thread.id, thread.title, ...snippet.map(({ text }) => text)].every((text) => typeof text === "string");
}
