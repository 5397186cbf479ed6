import type { KeyboardEvent as ReactKeyboardEvent } from "react";

/** WebKit ends a composition before it reports the Enter that ended it, and then marks the key only by this code. */
const IME_KEY_CODE = 229;

export const IS_MAC = navigator.platform.startsWith("Mac");

/** The name of the modifier that shortcuts use on this system. */
export const COMMAND_KEY = IS_MAC ? "⌘" : "Ctrl";

/** Whether the key belongs to an input method, and not to the page. */
export function isComposing(event: KeyboardEvent | ReactKeyboardEvent): boolean {
  return ("nativeEvent" in event ? event.nativeEvent : event).isComposing || event.keyCode === IME_KEY_CODE;
}

export function isSendKey(event: ReactKeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !isComposing(event);
}

/** Keeps the Enter or Escape that ends a composition from every form and dialog. It listens first, on the window. */
export function shieldComposition(event: KeyboardEvent) {
  if (!isComposing(event) || !["Enter", "Escape"].includes(event.key)) return;
  event.stopImmediatePropagation();
  // The input method is done with it, so all that is left for it to do is to submit a form.
  if (!event.isComposing) event.preventDefault();
}
