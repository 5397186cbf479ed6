import { useEffect } from "react";
import { create } from "zustand";
import type { Project, ThreadSummary } from "../api/generated";
import type { Reading } from "../api/useCall";
import { useFolderCall } from "../api/useFolderCall";

const useSaves = create(() => 0);

/** The thread's respool.toml, as it changes. */
export function useProject({ id, folder }: ThreadSummary): Reading<Project> {
  const reading = useFolderCall(folder, "project/read", { threadId: id });
  useEffect(() => useSaves.subscribe(reading.reload), [reading.reload]);
  return reading;
}

/** The watcher does not see a file that is ignored, or above the thread's folder. */
export function projectSaved() {
  useSaves.setState((count) => count + 1);
}
