// Stands in for `api/backend`: each call waits until the test answers it, in whatever order the test likes.

import { act, waitFor } from "@testing-library/react";
import { vi } from "vitest";
import type { ComputerId, FileDrag, LinkEvent } from "../api/backend";
import type { Method, Result } from "../api/calls";
import type { ErrorCode, NamedThread, Notification } from "../api/generated";
import type { Computer } from "../api/generated-link";

interface Call {
  computer: ComputerId;
  method: Method;
  params: unknown;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

let waiting: Call[] = [];
let subscriber: (event: LinkEvent) => void;

export function send(computer: ComputerId, method: Method, params: unknown) {
  return new Promise((resolve, reject) => waiting.push({ computer, method, params, resolve, reject }));
}

export async function subscribe(listener: (event: LinkEvent) => void) {
  subscriber = listener;
}

export const addComputer = vi.fn(async (name: string) => `ssh:${name}`);
export const removeComputer = vi.fn(async () => {});
export const connectComputer = vi.fn(async () => {});
export const installHost = vi.fn(async () => {});
export const updateHost = vi.fn(async () => {});
export const answerSsh = vi.fn(async () => {});
export const sshAliases = vi.fn(async () => ["build-box"]);

export const openLink = vi.fn(async (_url: string) => {});
export const forwardPort = vi.fn(async (_computer: string, port: number) => port);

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
  async take<M extends Method>(method: M, computer: ComputerId = "local") {
    const found = await waitFor(() => {
      const first = waiting.find((each) => each.method === method && each.computer === computer);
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

  async answer<M extends Method>(method: M, result: Result<M>, computer?: ComputerId) {
    const taken = await engine.take(method, computer);
    await taken.answer(result);
    return taken.params;
  },

  notify: (notification: Notification, computer: ComputerId = "local") =>
    act(async () => subscriber({ type: "notification", computer, notification })),

  list: (...computers: Computer[]) => act(async () => subscriber({ type: "computers", computers })),

  drop: (paths: string[]) =>
    act(async () => {
      for (const listener of dragListeners) listener({ type: "drop", paths } as FileDrag);
    }),

  untaken: () => waiting.map(({ method }) => method),

  reset() {
    waiting = [];
  },
};
