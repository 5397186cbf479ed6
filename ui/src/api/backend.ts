// The one module that talks to Tauri.

import { Channel, invoke } from "@tauri-apps/api/core";
import type { Calls, Notification } from "./generated";

export type Method = keyof Calls;
export type Params<M extends Method> = Calls[M]["params"];
export type Result<M extends Method> = Calls[M]["result"];

const listeners = new Set<(notification: Notification) => void>();
let subscribed: Promise<unknown> | undefined;

/** Rejects with an `ApiError`. */
export async function call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
  // Listen before the first read, or a change between the two would never be heard of.
  subscribed ??= invoke("subscribe", { channel: new Channel(announce) });
  await subscribed;
  return invoke("call", { method, params });
}

/** Returns the function that stops listening. */
export function listen(listener: (notification: Notification) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Opens the system's folder picker. Null if the user cancels. */
export function pickFolder(): Promise<string | null> {
  return invoke("pick_folder");
}

function announce(notification: Notification) {
  for (const listener of listeners) listener(notification);
}
