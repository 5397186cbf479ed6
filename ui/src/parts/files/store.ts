// Which file each thread has open in the viewer.

import { create } from "zustand";
import type { ThreadId } from "../../api/generated";
import { togglePane } from "../panes/togglePane";

/** A new one for each request, also for the same place. */
export interface Viewing {
  /** From the thread's folder, or absolute. */
  path: string;
  line?: number;
  lastLine?: number;
}

const useViewers = create<Record<ThreadId, Viewing | undefined>>(() => ({}));

/** Null while it is closed. */
export function useViewer(threadId: ThreadId): Viewing | null {
  return useViewers((viewers) => viewers[threadId] ?? null);
}

export function viewingIn(threadId: ThreadId): Viewing | undefined {
  return useViewers.getState()[threadId];
}

/** The viewer stands where the Changes pane does, so they share that pane's name and width. */
export function showFile(threadId: ThreadId, path: string, line?: number, lastLine?: number) {
  togglePane("changes", () => useViewers.setState({ [threadId]: { path, line, lastLine } }));
}

export function closeFile(threadId: ThreadId) {
  if (viewingIn(threadId)) togglePane("changes", () => dropFile(threadId));
}

/** Closes it without moving the focus, which is safe in an effect too. */
export function dropFile(threadId: ThreadId) {
  useViewers.setState({ [threadId]: undefined });
}
