// Stands in for `api/backend`: each call waits until the test answers it, in whatever order the test likes.

import { act, waitFor } from "@testing-library/react";
import { vi } from "vitest";
import type { FileDrag, Method, Result } from "../api/backend";
import type { ErrorCode, NamedThread, Notification } from "../api/generated";

interface Call {
  method: Method;
  params: unknown;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

let waiting: Call[] = [];
const listeners = new Set<(notification: Notification) => void>();

export function call(method: Method, params: unknown) {
  return new Promise((resolve, reject) => waiting.push({ method, params, resolve, reject }));
}

export function listen(listener: (notification: Notification) => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const pickFolder = vi.fn<() => Promise<string | null>>();

const dragListeners = new Set<(drag: FileDrag) => void>();

export function listenToDrags(listener: (drag: FileDrag) => void) {
  dragListeners.add(listener);
  return () => dragListeners.delete(listener);
}

/** Each file holds its own path. */
export async function readDroppedFile(path: string) {
  return new TextEncoder().encode(path).buffer;
}

export const engine = {
  /** Takes the oldest call of this method that the test has not taken yet. */
  async take<M extends Method>(method: M) {
    const found = await waitFor(() => {
      const first = waiting.find((each) => each.method === method);
      if (!first) throw new Error(`${method} was not called`);
      return first;
    });
    waiting = waiting.filter((each) => each !== found);
    return {
      params: found.params,
      answer: (result: Result<M>) => act(async () => found.resolve(result)),
      refuse: (code: ErrorCode, message: string, threads: NamedThread[] = []) =>
        act(async () => found.reject({ code: -32000, message, data: { code, threads } })),
    };
  },

  async answer<M extends Method>(method: M, result: Result<M>) {
    const taken = await engine.take(method);
    await taken.answer(result);
    return taken.params;
  },

  notify: (notification: Notification) =>
    act(async () => {
      for (const listener of listeners) listener(notification);
    }),

  drop: (paths: string[]) =>
    act(async () => {
      for (const listener of dragListeners) listener({ type: "drop", paths } as FileDrag);
    }),

  untaken: () => waiting.map(({ method }) => method),

  reset() {
    waiting = [];
  },
};
