// In a narrow window a pane takes the place of the turns.

import { useEffectEvent, useInsertionEffect } from "react";

let uncover: (() => void) | undefined;

/** For whatever is about to show a turn. It closes a pane only if that is in the way. */
export function uncoverTurns() {
  uncover?.();
}

export function useUncover(run: () => void) {
  const latest = useEffectEvent(run);
  // Before the layout effects of the turns, which may ask as they first show.
  useInsertionEffect(() => {
    const own = () => latest();
    uncover = own;
    return () => {
      if (uncover === own) uncover = undefined;
    };
  }, []);
}
