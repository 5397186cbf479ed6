import type { ThreadSummary } from "../api/generated";
import { type Action, onThread } from "../parts/actions/registry";
import { focusComposer } from "../parts/lib/focus";
import { attempt } from "../parts/refusals/attempt";
import { readTerminals, terminalsOf, useLists } from "../parts/terminals/list";
import { hideDrawer, openTerminal, showTerminal, useDrawers } from "../parts/terminals/store";

const ACTIONS: Omit<Action, "group" | "needs">[] = [
  { id: "terminal.toggle", title: "Show or hide the terminals", key: "Mod+`", offer: onThread(toggleDrawer) },
  {
    id: "terminal.focus",
    title: "Go to the terminal, or back to the composer",
    key: "Mod+Shift+J",
    offer: onThread((thread) => (isInDrawer() ? focusComposer() : enterDrawer(thread))),
  },
  { id: "terminal.new", title: "New terminal", key: "Mod+~", offer: onThread(newTerminal) },
  { id: "terminal.close", title: "Close the terminal", key: "Mod+Shift+W" },
  { id: "terminal.next", title: "Next terminal", key: "Mod+PageDown" },
  { id: "terminal.previous", title: "Previous terminal", key: "Mod+PageUp" },
  { id: "terminal.find", title: "Find in the terminal", key: "Mod+Shift+F" },
  { id: "terminal.send", title: "Send the terminal’s selection to the composer", key: "Mod+Shift+S" },
];

export const TERMINAL_ACTIONS: Action[] = ACTIONS.map((action) => ({
  ...action,
  group: "Terminal",
  needs: "terminal/open",
}));

export function toggleDrawer(thread: ThreadSummary) {
  if (!useDrawers.getState()[thread.id]?.open) return void enterDrawer(thread);
  if (isInDrawer()) focusComposer();
  hideDrawer(thread.id);
}

export function newTerminal({ id }: ThreadSummary) {
  return attempt("Could not open a terminal", () => openTerminal(id));
}

async function enterDrawer(thread: ThreadSummary) {
  if (!useLists.getState()[thread.id]?.terminals) await readTerminals(thread.id);
  if (terminalsOf(thread.id).length > 0) showTerminal(thread.id, undefined, { focus: true });
  else await newTerminal(thread);
}

function isInDrawer(): boolean {
  return Boolean(document.activeElement?.closest("[data-pane=terminals]"));
}
