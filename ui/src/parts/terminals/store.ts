// The drawer of terminals under each thread: whether it is open, and on which tab.

import { create } from "zustand";
import { call } from "../../api/calls";
import type { TerminalId, TerminalOpenParams, ThreadId } from "../../api/generated";
import { remembered } from "../lib/remembered";
import { onThreadsGone } from "../threads/store";
import { readTerminals, terminalsOf } from "./list";

export { useTerminals } from "./list";

interface Drawer {
  open: boolean;
  tab?: TerminalId;
}

export const useDrawers = remembered<Record<ThreadId, Drawer | undefined>>("terminal-drawers", {});

/** The size of the last terminal shown. A new one starts with it, so that its first lines fit. */
export const useLastSize = remembered<{ columns?: number; rows?: number }>("terminal-size", {});

/** How many terminals each drawer waits for, which its list does not have yet. */
export const useAwaited = create<Record<ThreadId, number | undefined>>(() => ({}));

/** The drawer whose terminal is to take the focus once it is there, and what was typed for it until then. */
export const useFocusWish = create<{ threadId?: ThreadId; typed?: string }>(() => ({}));

onThreadsGone((threads) => useDrawers.setState(Object.fromEntries(threads.map(({ id }) => [id, undefined]))));

/** Without a terminal, the drawer opens on the tab that it had. */
export function showTerminal(threadId: ThreadId, terminalId?: TerminalId, { focus = false } = {}) {
  const isListed = terminalId === undefined || terminalsOf(threadId).some(({ id }) => id === terminalId);
  if (!isListed) awaiting(threadId, readTerminals(threadId));
  useDrawers.setState((drawers) => ({ [threadId]: { open: true, tab: terminalId ?? drawers[threadId]?.tab } }));
  if (focus) useFocusWish.setState({ threadId }, true);
}

export function hideDrawer(threadId: ThreadId) {
  useDrawers.setState((drawers) => ({ [threadId]: { ...drawers[threadId], open: false } }));
}

/** Opens a terminal and shows it. It takes the focus unless told not to. Rejects with an `ApiError`. */
export function openTerminal(
  threadId: ThreadId,
  program: Pick<TerminalOpenParams, "command" | "arguments"> = {},
  { focus = true } = {},
): Promise<void> {
  async function open() {
    const params = { threadId, ...program, ...useLastSize.getState() };
    const { terminalId } = await call("terminal/open", params).catch((thrown) => {
      // What was typed for it must not go to another tab.
      useFocusWish.setState({}, true);
      throw thrown;
    });
    useDrawers.setState((drawers) => ({ [threadId]: { open: Boolean(drawers[threadId]?.open), tab: terminalId } }));
    await readTerminals(threadId);
  }
  const opened = awaiting(threadId, open());
  // At once, or what is typed next would go to the composer.
  showTerminal(threadId, undefined, { focus });
  return opened;
}

function awaiting(threadId: ThreadId, work: Promise<void>): Promise<void> {
  const add = (more: number) => useAwaited.setState((all) => ({ [threadId]: (all[threadId] ?? 0) + more }));
  add(1);
  return work.finally(() => add(-1));
}
