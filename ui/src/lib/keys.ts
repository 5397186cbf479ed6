import type { KeyboardEvent } from "react";

/** WebKit ends a composition before it reports the Enter that ended it, and then marks the key only by this code. */
const IME_KEY_CODE = 229;

/** The name of the modifier that shortcuts use on this system. */
export const COMMAND_KEY = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";

/** Whether the key belongs to an input method, and not to the page. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE;
}

export function isSendKey(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !isComposing(event);
}
