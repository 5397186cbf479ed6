import type { KeyboardEvent as ReactKeyboardEvent } from "react";

/** Stops the repeats of an Enter that is held down. Returns whether this was one. */
export function stopHeldEnter(event: KeyboardEvent | ReactKeyboardEvent): boolean {
  if (event.key !== "Enter" || !event.repeat) return false;
  event.preventDefault();
  event.stopPropagation();
  return true;
}

/** The Enter that confirmed a dialog must not go on to send what the composer holds once the dialog is gone. */
export function spendEnter() {
  window.addEventListener("keydown", untilNextPress, { capture: true });
}

function untilNextPress(event: KeyboardEvent) {
  if (!stopHeldEnter(event)) window.removeEventListener("keydown", untilNextPress, { capture: true });
}
