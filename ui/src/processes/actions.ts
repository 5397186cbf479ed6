import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { type Action, onThread } from "../parts/actions/registry";
import { openPort } from "../parts/ports/open";
import { processesOf, stopProcesses } from "../parts/processes/store";

export const PROCESS_ACTIONS: Action[] = [
  {
    id: "process.open",
    needs: "process/list",
    title: "Open the thread's server in the browser",
    group: "Folder",
    key: "Alt+Shift+W",
    offer: offerFirstPort,
  },
  {
    id: "process.stopAll",
    needs: "process/stop",
    title: "Stop what the thread left running",
    group: "Folder",
    key: "Alt+Shift+X",
    offer: onThread(
      ({ id }) => stopProcesses(id, processesOf(id)),
      ({ id }) => processesOf(id).length > 0,
    ),
  },
];

function offerFirstPort(thread: ThreadSummary | undefined) {
  const port = thread && processesOf(thread.id).flatMap(({ ports }) => ports)[0];
  return thread && port ? () => openPort(computerOf(thread.id), port) : undefined;
}
