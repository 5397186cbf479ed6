import { flushSync } from "react-dom";
import { focusComposer } from "../lib/focus";
import type { PaneName } from "./widths";

const openers = new Map<PaneName, Element | null>();

/** Runs what shows or hides a pane. The focus goes into one that opens, and back from one that closes. */
export function togglePane(name: PaneName, toggle: () => void) {
  const find = () => document.querySelector(`[data-pane=${name}]`);
  const focused = document.activeElement;
  const isElsewhere = focused !== document.body && !find()?.contains(focused);
  flushSync(toggle);

  const pane = find();
  const opener = openers.get(name);
  openers.set(name, pane && focused);
  if (pane) {
    const entry = pane.matches("[tabindex]") ? pane : pane.querySelector("[tabindex]");
    if (entry instanceof HTMLElement) entry.focus();
  } else if (!isElsewhere) {
    if (opener instanceof HTMLElement) opener.focus();
    // The opener may be gone by now.
    if (document.activeElement === document.body) focusComposer();
  }
}
