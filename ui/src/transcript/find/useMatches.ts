// The part of a search that reaches into shortened items. The host says which of them have the words, and only those
// are read whole, so that a match is found and shown in them as in any other.

import { useEffect, useMemo, useState } from "react";
import { call } from "../../api/calls";
import type { ItemPlace, ThreadId, Turn, TurnId, TurnItem } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { useAction } from "../../api/useAction";
import { useReconnect } from "../../api/useNotification";
import { mergeItems } from "../../parts/threads/merge";
import { MOST_MATCHES, search } from "./search";

/** How much is done at a time, so that matches come in as they are found and a new query does not wait long. */
const ASKED = { items: 1000, bytes: 20_000_000 };
const READ = { items: 50, bytes: 2_000_000 };

interface Unread {
  place: ItemPlace;
  bytes: number;
}

/** What the host last said of an item. */
interface Verdict {
  query: string;
  hasWords: boolean;
}

const keyOf = ({ turnId, index }: ItemPlace) => `${turnId} ${index}`;

/** The matches in these turns. Without a pattern nothing is searched. */
export function useMatches(threadId: ThreadId, shortTurns: Turn[], query: string, pattern: RegExp | undefined) {
  const [read, setRead] = useState<ReadonlyMap<TurnId, TurnItem[]>>(new Map());
  const [verdicts, setVerdicts] = useState<ReadonlyMap<string, Verdict>>(new Map());
  const { run, error, clearError } = useAction();
  useReconnect(computerOf(threadId), clearError);

  const turns = useMemo(() => shortTurns.map((turn) => withItems(turn, read.get(turn.id))), [shortTurns, read]);
  const matches = useMemo(() => (pattern ? search(turns, pattern) : []), [turns, pattern]);
  const unread = useMemo(() => {
    if (!pattern) return [];
    // Turns before the last match that is kept need no search.
    const oldest = turns.findIndex(({ id }) => id === matches[MOST_MATCHES - 1]?.turnId);
    return shortenedIn(turns.slice(Math.max(oldest, 0))).filter(({ place }) => {
      const verdict = verdicts.get(keyOf(place));
      // Typing on cannot bring a match where there was none.
      return !verdict || verdict.hasWords || !query.includes(verdict.query);
    });
  }, [turns, matches, verdicts, pattern, query]);

  async function ask(among: ItemPlace[]) {
    const found = new Set((await call("item/find", { threadId, query, among })).found.map(keyOf));
    const heard = among.map(keyOf).map((key): [string, Verdict] => [key, { query, hasWords: found.has(key) }]);
    setVerdicts((known) => new Map([...known, ...heard]));
  }

  async function load(places: ItemPlace[]) {
    const items = await Promise.all(
      places.map(async (place) => ({ ...place, item: await call("item/read", { threadId, ...place }) })),
    );
    setRead((known) => {
      const all = new Map(known);
      for (const { turnId, item } of items) all.set(turnId, mergeItems(all.get(turnId) ?? [], [item]));
      return all;
    });
  }

  // After every render, since `run` takes one step at a time and its end brings another render.
  useEffect(() => {
    if (unread.length === 0 || error) return;
    const withWords = unread.filter(({ place }) => verdicts.get(keyOf(place))?.query === query);
    run(() => (withWords.length > 0 ? load(firstOf(withWords, READ)) : ask(firstOf(unread, ASKED))));
  });

  return {
    /** With the items that were read for the search whole. */
    turns,
    matches,
    isReading: unread.length > 0 && !error,
    /** Why some of the shortened items are not searched. */
    error: unread.length > 0 ? error : undefined,
    retry: clearError,
    forget() {
      setRead(new Map());
      setVerdicts(new Map());
      clearError();
    },
  };
}

const merged = new WeakMap<Turn, { items: TurnItem[]; turn: Turn }>();

/** The same turn and items give the same object, which is then not drawn or taken apart again. */
function withItems(turn: Turn, items: TurnItem[] | undefined): Turn {
  if (!items) {
    merged.delete(turn);
    return turn;
  }
  if (merged.get(turn)?.items !== items)
    merged.set(turn, { items, turn: { ...turn, items: mergeItems(turn.items, items) } });
  return merged.get(turn)?.turn ?? turn;
}

/** Newest first. */
function shortenedIn(turns: Turn[]): Unread[] {
  const ofTurn = ({ id: turnId, items }: Turn) =>
    items.flatMap(({ index, shortened }) => (shortened ? { place: { turnId, index }, bytes: shortened.bytes } : []));
  return turns.flatMap(ofTurn).reverse();
}

/** At least one. */
function firstOf(unread: Unread[], most: typeof READ): ItemPlace[] {
  const places: ItemPlace[] = [];
  let total = 0;
  for (const { place, bytes } of unread) {
    if (places.length === most.items || total >= most.bytes) break;
    places.push(place);
    total += bytes;
  }
  return places;
}
