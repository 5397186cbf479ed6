import { type KeyboardEvent, useEffect, useEffectEvent, useState } from "react";
import { isComposing } from "../../lib/keys";
import type { Suggestion, Suggestions } from "./suggestions";

interface Options {
  /** Absent while the list is closed. */
  list: Suggestions | undefined;
  /** Each change of it goes back to the first item. */
  typed: string;
  onPick: (suggestion: Suggestion, key: string) => void;
  onDismiss: () => void;
}

/** Works a list of suggestions from the field that keeps the focus. */
export function useListKeys({ list, typed, onPick, onDismiss }: Options) {
  const [cursor, setCursor] = useState<{ typed: string; word?: string; earlyKey?: string }>({ typed });
  if (cursor.typed !== typed) setCursor({ typed });
  const items = list?.items ?? [];
  // By word, so that an answer that comes late does not move another item under the cursor.
  const active = Math.max(
    0,
    items.findIndex(({ word }) => word === cursor.word),
  );
  const current = items[active];

  const caughtUp = useEffectEvent(() => {
    if (!cursor.earlyKey) return;
    setCursor({ typed });
    if (current) onPick(current, cursor.earlyKey);
  });
  useEffect(() => {
    if (!list?.behind) caughtUp();
  }, [list?.behind]);

  /** Returns whether the key was the list's. */
  function takeKey(event: KeyboardEvent): boolean {
    const { key } = event;
    if (!list || isComposing(event) || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return false;
    const picks = key === "Enter" || key === "Tab";
    if (key === "Escape") onDismiss();
    // A quick typist gets the best match for all that they typed.
    else if (picks && list.behind) setCursor({ ...cursor, earlyKey: key });
    else if (picks && current) onPick(current, key);
    else if (current && (key === "ArrowDown" || key === "ArrowUp")) {
      setCursor({ typed, word: items.at((active + (key === "ArrowDown" ? 1 : -1)) % items.length)?.word });
    } else return false;
    event.preventDefault();
    return true;
  }

  return { active, takeKey };
}
