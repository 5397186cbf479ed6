// Reads and notifications race. These functions give the same thread whichever arrives first.

import type { Thread, TurnId, TurnItem } from "../../api/generated";

/** Of two copies of an item, the higher revision wins, and of equal ones the whole one. */
export function mergeItems(known: TurnItem[], incoming: TurnItem[]): TurnItem[] {
  const byIndex = new Map(known.map((item) => [item.index, item]));
  for (const item of incoming) {
    const { revision = -1, shortened } = byIndex.get(item.index) ?? {};
    if (item.revision > revision || (item.revision === revision && shortened)) byIndex.set(item.index, item);
  }
  return [...byIndex.values()].sort((a, b) => a.index - b.index);
}

/** Lays streamed items over the running turn, which is the latest. A read of a finished turn has the last word. */
export function withStreamed(thread: Thread, streamed: ReadonlyMap<TurnId, TurnItem[]>): Thread {
  const turn = thread.turns.at(-1);
  const items = turn?.status === "running" && streamed.get(turn.id);
  return items
    ? { ...thread, turns: thread.turns.with(-1, { ...turn, items: mergeItems(turn.items, items) }) }
    : thread;
}

/** Whether a read of the newest turns leaves no gap after those on screen. */
export function joins(shown: Thread, fresh: Thread): boolean {
  return !fresh.hasOlderTurns || shown.turns.some(({ id }) => id === fresh.turns[0]?.id);
}

/** A fresh read of the newest turns, after those older ones on screen that still lead up to it. */
export function withNewest(shown: Thread | undefined, fresh: Thread): Thread {
  const join = shown?.turns.findLastIndex(({ id }) => id === fresh.turns[0]?.id) ?? -1;
  if (!shown || join < 0) return fresh;
  // What is as it was stays the same object, and so is not drawn again.
  const turns = fresh.turns.map((turn, index) => {
    const known = shown.turns[join + index];
    return known && JSON.stringify(known) === JSON.stringify(turn) ? known : turn;
  });
  return { ...fresh, turns: [...shown.turns.slice(0, join), ...turns], hasOlderTurns: shown.hasOlderTurns };
}

/** Puts a page in front, unless the turn that it was read before is no longer the first. */
export function withOlder(shown: Thread, before: TurnId, page: Thread): Thread {
  if (shown.turns[0]?.id !== before) return shown;
  return { ...shown, turns: [...page.turns, ...shown.turns], hasOlderTurns: page.hasOlderTurns };
}
