import { type RefObject, useEffect, useMemo, useState } from "react";
import type { Reveal } from "../parts/threads/revealCall";
import { keepInView, turnIn } from "./find/useHighlights";
import { type Match, matchOfCall, REVEALED_CALL } from "./found";

/** Scrolls to the call that was asked for, and gives it as a match, so that its folds open. A later search ends that. */
export function useRevealedCall(
  scroller: RefObject<HTMLElement | null>,
  revealed: Reveal | undefined,
  found: Match | undefined,
  holdStill: () => void,
): Match | undefined {
  const call = useMemo(() => revealed && matchOfCall(revealed), [revealed]);
  const [search, setSearch] = useState<{ found?: Match; replaces?: Match }>({ found });
  if (found !== search.found) setSearch({ found, replaces: found ? call : search.replaces });

  useEffect(() => {
    const view = scroller.current;
    if (!view || !call) return;
    let hasFocused = false;
    return keepInView(view, holdStill, () => {
      const turn = turnIn(view, call.turnId);
      const line = turn?.querySelector<HTMLElement>(`${REVEALED_CALL} summary`);
      // It cannot take the focus until the list has measured its turn.
      if (!hasFocused) line?.focus({ preventScroll: true });
      hasFocused ||= document.activeElement === line;
      return line ?? turn;
    });
  }, [scroller, call, holdStill]);

  return call === search.replaces ? undefined : call;
}
