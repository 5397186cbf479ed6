import { type FocusEvent, type KeyboardEvent, useEffect, useLayoutEffect, useRef } from "react";
import type { ThreadId } from "../api/generated";
import { focusComposer } from "../parts/lib/focus";
import { useFocusWish } from "../parts/terminals/store";
import type { Session } from "./Session";

const TYPED: Record<string, string> = { Enter: "\r", Backspace: "\x7f" };

/**
 * Gives the focus to the terminal when that is wished, or when the one that had it has gone. Until the terminal is
 * there `holder` has the focus, and keeps what is typed for it. `watch` is for the whole drawer.
 */
export function useDrawerFocus(threadId: ThreadId, session: Session | undefined) {
  const ref = useRef<HTMLDivElement>(null);
  const isWished = useFocusWish((wish) => wish.threadId === threadId);
  /** What had the focus last, unless that has moved out of the drawer. */
  const focused = useRef<Element>(undefined);

  useLayoutEffect(() => {
    const wasLost = focused.current?.isConnected === false && document.activeElement === document.body;
    const isHeld = document.activeElement === ref.current;
    if (!isWished && !wasLost && !isHeld) return;
    if (!session) return ref.current?.focus();
    const { typed } = useFocusWish.getState();
    useFocusWish.setState({}, true);
    session.xterm.focus();
    if (isWished && typed) session.type(typed);
  });
  useEffect(
    () => () => {
      if (focused.current && document.activeElement === document.body) focusComposer();
    },
    [],
  );

  function keep(event: KeyboardEvent) {
    const { key, ctrlKey, altKey, metaKey, target } = event;
    const more = TYPED[key] ?? ([...key].length === 1 && key);
    if (!isWished || !more || ctrlKey || altKey || metaKey || target !== ref.current) return;
    event.preventDefault();
    useFocusWish.setState(({ typed = "" }) => ({ typed: typed + more }));
  }

  return {
    holder: { ref, onKeyDown: keep },
    watch: {
      onFocus({ target }: FocusEvent) {
        focused.current = target;
      },
      onBlur({ target, relatedTarget }: FocusEvent) {
        if (!relatedTarget) return;
        focused.current = undefined;
        // The user has gone elsewhere, and a terminal that comes late must not take the focus from there.
        if (target === ref.current) useFocusWish.setState({}, true);
      },
    },
  };
}
