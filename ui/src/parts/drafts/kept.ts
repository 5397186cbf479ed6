// What the user typed or ticked outside the composer. It outlasts a switch of thread and a restart.

import { useCallback } from "react";
import type { ThreadId } from "../../api/generated";
import { remembered } from "../lib/remembered";

const useAll = remembered<Record<string, unknown>>("kept", {});

type Setter<T> = (next: T | ((now: T) => T)) => void;

/** Like `useState`, for a value that JSON can hold. The key begins with the id of its thread, which erases it. */
export function useKept<T>(key: string, initial: T): [value: T, set: Setter<T>, forget: () => void] {
  const kept = useAll((all) => all[key]) as T | undefined;
  const set: Setter<T> = (next) => keep(key, next instanceof Function ? next(keptAt<T>(key) ?? initial) : next);
  const forget = useCallback(() => forgetKept(key), [key]);
  return [kept === undefined ? initial : kept, set, forget];
}

export function keptAt<T>(key: string): T | undefined {
  return useAll.getState()[key] as T | undefined;
}

export function keep(key: string, value: unknown) {
  useAll.setState({ [key]: value });
}

export function forgetKept(key: string) {
  if (keptAt(key) !== undefined) keep(key, undefined);
}

export function forgetKeptOf(threadId: ThreadId) {
  useAll.setState((all) => Object.fromEntries(Object.entries(all).filter(([key]) => !key.startsWith(threadId))), true);
}
