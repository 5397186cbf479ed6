// The one module that talks to Tauri.

import { Channel, invoke } from "@tauri-apps/api/core";
import { type DragDropEvent, getCurrentWebview } from "@tauri-apps/api/webview";
import type { Notification } from "./generated";
import type { Computer } from "./generated-link";

export type FileDrag = DragDropEvent;
export type ComputerId = Computer["id"];
export type LinkEvent =
  | { type: "computers"; computers: Computer[] }
  | { type: "notification"; computer: ComputerId; notification: Notification };

/** Only `call` uses this. */
export function send(computer: ComputerId, method: string, params: object): Promise<unknown> {
  return invoke("call", { computer, method, params });
}

/** There is one listener, for as long as the page lives. It hears the list of computers at once. */
export function subscribe(listener: (event: LinkEvent) => void): Promise<void> {
  return invoke("subscribe", { channel: new Channel(listener) });
}

/** Resolves before it has connected. It is saved only once it has. */
export function addComputer(name: string): Promise<ComputerId> {
  return invoke("add_computer", { name });
}

export function removeComputer(computer: ComputerId): Promise<void> {
  return invoke("remove_computer", { computer });
}

export function connectComputer(computer: ComputerId): Promise<void> {
  return invoke("connect_computer", { computer });
}

export function installHost(computer: ComputerId): Promise<void> {
  return invoke("install_host", { computer });
}

/** Refused while anything works there. */
export function updateHost(computer: ComputerId): Promise<void> {
  return invoke("update_host", { computer });
}

/** Null cancels the connection. */
export function answerSsh(computer: ComputerId, question: number, answer: string | null): Promise<void> {
  return invoke("answer_ssh", { computer, question, answer });
}

export function sshAliases(): Promise<string[]> {
  return invoke("ssh_aliases");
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

export function openInEditor(computer: ComputerId, folder: string, path: string): Promise<void> {
  return invoke("open_in_editor", { computer, folder, path });
}

/** Starts a program on this computer, with no shell. The first word is the program. */
export function startEditor(words: string[]): Promise<void> {
  return invoke("start_editor", { arguments: words });
}

/** Those of `names` that are on this computer's PATH. */
export function installedPrograms(names: string[]): Promise<string[]> {
  return invoke("installed_programs", { names });
}

/** Gives the port on this computer's loopback that leads to that computer's. For this computer it is the same. */
export function forwardPort(computer: ComputerId, port: number): Promise<number> {
  return invoke("forward_port", { computer, port });
}

export function openTerminal(computer: ComputerId, folder: string): Promise<void> {
  return invoke("open_terminal", { computer, folder });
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

/** Puts the number of threads that wait for the user in the window's title. */
export function showWaiting(count: number): Promise<void> {
  return invoke("show_waiting", { count });
}

export function setZoom(factor: number): Promise<void> {
  return invoke("set_zoom", { factor });
}

/** Asks first if threads work, as closing the window does. */
export function quit(): Promise<void> {
  return invoke("quit");
}
