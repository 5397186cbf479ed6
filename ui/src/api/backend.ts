// The one module that talks to Tauri.

import { Channel, invoke } from "@tauri-apps/api/core";
import { type DragDropEvent, getCurrentWebview } from "@tauri-apps/api/webview";
import type { Calls, Notification } from "./generated";

export type Method = keyof Calls;
export type Params<M extends Method> = Calls[M]["params"];
export type Result<M extends Method> = Calls[M]["result"];
export type FileDrag = DragDropEvent;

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

/** Hears of files dragged over the window, which WebKitGTK keeps from the page. Returns the function that stops it. */
export function listenToDrags(listener: (drag: FileDrag) => void): () => void {
  const listening = getCurrentWebview().onDragDropEvent(({ payload }) => listener(payload));
  return () => listening.then((stop) => stop());
}

export function readDroppedFile(path: string): Promise<ArrayBuffer> {
  return invoke("read_dropped_file", { path });
}

/** Hears of each folder that `respool <folder>` names. There is one listener, for as long as the page lives. */
export function listenToFolders(listener: (folder: string) => void): Promise<void> {
  return invoke("subscribe_to_folders", { channel: new Channel(listener) });
}

export function openLink(url: string): Promise<void> {
  return invoke("open_link", { url });
}

export function openInEditor(folder: string, path: string): Promise<void> {
  return invoke("open_in_editor", { folder, path });
}

export function openTerminal(folder: string): Promise<void> {
  return invoke("open_terminal", { folder });
}

export function openLogs(): Promise<void> {
  return invoke("open_logs");
}

/** Asks where to save it. False if the user cancels. */
export function saveText(name: string, text: string): Promise<boolean> {
  return invoke("save_text", { name, text });
}

export function notifySystem(title: string, body: string): Promise<void> {
  return invoke("notify_system", { title, body });
}

export function setZoom(factor: number): Promise<void> {
  return invoke("set_zoom", { factor });
}

/** Asks first if threads work, as closing the window does. */
export function quit(): Promise<void> {
  return invoke("quit");
}

function announce(notification: Notification) {
  for (const listener of listeners) listener(notification);
}
