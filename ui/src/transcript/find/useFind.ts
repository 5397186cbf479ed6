import { useEffect, useMemo, useState } from "react";
import { toApiError } from "../../api/errors";
import type { ApiError, Thread } from "../../api/generated";
import { useHandler } from "../../parts/actions/registry";
import { focusComposer } from "../../parts/lib/focus";
import { uncoverTurns } from "../../parts/panes/cover";
import type { Paging } from "../../parts/threads/useThread";
import type { Match } from "../found";
import { MOST_MATCHES, patternOf } from "./search";
import { useMatches } from "./useMatches";

/** How many older turns are read at a time. */
const PAGE_TURNS = 200;

/** A search of the whole conversation, of which it reads the older turns as it needs them. */
export function useFind({ id, turns, hasOlderTurns }: Thread, { loadBackTo }: Paging) {
  /** How often it was asked for since it was last closed. */
  const [asked, setAsked] = useState(0);
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState<Match>();
  /** Until then the search is at the newest match, which may yet turn up in output that is being read. */
  const [isSettled, setSettled] = useState(false);
  const [error, setError] = useState<ApiError>();
  function open() {
    uncoverTurns();
    setAsked(asked + 1);
  }
  useHandler("conversation.find", open, turns.length > 0);

  const isOpen = asked > 0;
  const pattern = useMemo(() => (isOpen ? patternOf(query) : undefined), [isOpen, query]);
  const searched = useMatches(id, turns, query, pattern);
  const { matches } = searched;

  // The match is remembered, and not its number, which changes as a reply streams.
  const place = matches.findIndex(
    ({ turnId, part, offset }) => turnId === chosen?.turnId && part === chosen.part && offset === chosen.offset,
  );
  if ((place < 0 || (place > 0 && !isSettled)) && chosen !== matches[0]) setChosen(matches[0]);
  else if (pattern && !isSettled && !searched.isReading) setSettled(true);

  const isCapped = matches.length === MOST_MATCHES;
  const isReading = Boolean(pattern) && hasOlderTurns && !isCapped && !error;
  const { id: firstId, number: firstNumber = 1 } = turns[0] ?? {};
  useEffect(() => {
    if (!isReading || !firstId) return;
    loadBackTo(firstId, Math.max(firstNumber - PAGE_TURNS, 1)).catch((thrown) => setError(toApiError(thrown)));
  }, [isReading, firstId, firstNumber, loadBackTo]);

  return {
    asked,
    query,
    pattern,
    found: chosen,
    place,
    total: matches.length,
    isCapped,
    isReading: isReading || searched.isReading,
    /** The thread's turns, with the items whole that were read for the search. */
    turns: searched.turns,
    /** Why the older turns, or some long output, are not searched. */
    error: (hasOlderTurns ? error : undefined) ?? searched.error,
    retry() {
      setError(undefined);
      searched.retry();
    },
    type(typed: string) {
      setQuery(typed);
      setChosen(undefined);
      setSettled(false);
    },
    /** 1 is the next older match. It goes round at either end. */
    step(by: 1 | -1) {
      const next = matches.at((place + by) % matches.length);
      // A copy, so that a lone match is shown again too.
      setChosen(next && { ...next });
      if (next) setSettled(true);
    },
    close() {
      setAsked(0);
      setError(undefined);
      setSettled(false);
      searched.forget();
      focusComposer();
    },
  };
}
