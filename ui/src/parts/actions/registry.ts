// What the window can do. The keys, the palette and the screen of keys all read this one list.

import { useEffect, useEffectEvent } from "react";
import { findComputer, hasCall } from "../../api/computers";
import type { ThreadSummary } from "../../api/generated";
import type { Method } from "../../api/methods";
import { computerOf } from "../../api/threadIds";
import type { Chord } from "../lib/chord";
import { useSelection, useThreads } from "../threads/store";

export const GROUPS = ["Going back", "Conversation", "Threads", "Folder", "Terminal", "Window"] as const;

export interface Action {
  /** The user's own keys are stored under it, so it never changes. */
  id: string;
  title: string;
  group: (typeof GROUPS)[number];
  /** The default, which the user can change. */
  key: Chord;
  /** Whether its key also works while a dialog is open, and again and again while it is held. */
  anywhere?: boolean;
  /** The call that it makes on the thread in view. It does not apply where the host lacks that. */
  needs?: Method;
  /** What running it would do, given the thread in view. Nothing if it does not apply. Absent with `useHandler`. */
  offer?: (thread: ThreadSummary | undefined) => (() => unknown) | undefined;
}

let actions: readonly Action[] = [];
const handlers = new Map<string, () => unknown>();

export function registerActions(all: readonly Action[]) {
  actions = all;
}

export function allActions(): readonly Action[] {
  return actions;
}

/** An `offer` that always applies. */
export function always(run: (thread: ThreadSummary | undefined) => unknown): Action["offer"] {
  return (thread) => () => run(thread);
}

/** An `offer` that applies while a thread is in view and `when` holds for it. */
export function onThread(
  run: (thread: ThreadSummary) => unknown,
  when: (thread: ThreadSummary) => boolean = () => true,
): Action["offer"] {
  return (thread) => (thread && when(thread) ? () => run(thread) : undefined);
}

/** Makes an action that needs a component's state apply while that component is shown and `applies`. */
export function useHandler(id: string, run: () => unknown, applies = true) {
  const handle = useEffectEvent(run);
  useEffect(() => {
    if (!applies) return;
    handlers.set(id, () => handle());
    return () => void handlers.delete(id);
  }, [id, applies]);
}

/** What runs the action, if it applies now. */
export function runnerOf({ id, needs, offer }: Action): (() => unknown) | undefined {
  const { threadId } = useSelection.getState();
  if (needs && threadId && !hasCall(findComputer(computerOf(threadId)), needs)) return undefined;
  return handlers.get(id) ?? offer?.(useThreads.getState().threads?.find((thread) => thread.id === threadId));
}
