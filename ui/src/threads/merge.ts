// Reads and notifications race. These functions give the same thread whichever arrives first.

import type { Thread, Turn, TurnId, TurnItem } from "../api/generated";

/** Of two copies of an item, the higher revision wins. */
export function mergeItems(known: TurnItem[], incoming: TurnItem[]): TurnItem[] {
  const byIndex = new Map(known.map((item) => [item.index, item]));
  for (const item of incoming) {
    if (item.revision > (byIndex.get(item.index)?.revision ?? -1)) byIndex.set(item.index, item);
  }
  return [...byIndex.values()].sort((a, b) => a.index - b.index);
}

/** Lays streamed items over the running turn. A read of a finished turn has the last word. */
export function withStreamed(thread: Thread, streamed: ReadonlyMap<TurnId, TurnItem[]>): Thread {
  const update = (turn: Turn) => {
    const items = streamed.get(turn.id);
    return items && turn.status === "running" ? { ...turn, items: mergeItems(turn.items, items) } : turn;
  };
  return { ...thread, turns: thread.turns.map(update) };
}

/** A fresh read of the newest turns, after those older ones on screen that still lead up to it. */
export function withNewest(shown: Thread | undefined, fresh: Thread): Thread {
  const join = shown?.turns.findIndex(({ id }) => id === fresh.turns[0]?.id) ?? -1;
  if (!shown || join <= 0) return fresh;
  return { ...fresh, turns: [...shown.turns.slice(0, join), ...fresh.turns], hasOlderTurns: shown.hasOlderTurns };
}

/** Puts a page in front, unless the turn that it was read before is no longer the first. */
export function withOlder(shown: Thread, before: TurnId, page: Thread): Thread {
  if (shown.turns[0]?.id !== before) return shown;
  return { ...shown, turns: [...page.turns, ...shown.turns], hasOlderTurns: page.hasOlderTurns };
}
