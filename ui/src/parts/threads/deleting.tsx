// What the dialogs that delete threads share.

import { call, type Params } from "../../api/calls";
import type { Process, WorktreeState } from "../../api/generated";
import { PathList } from "../components/PathList";
import { folderName } from "../lib/format";
import { announceDeletion } from "./store";

/** `processes` are those that `LeftRunning` has shown. */
export async function deleteThread(params: Params<"thread/delete">, processes: Process[]) {
  const { threadId } = params;
  // One that has detached itself would run on, with no thread to show it.
  await Promise.all(processes.map(({ id }) => call("process/stop", { threadId, processId: id })));
  await call("thread/delete", params);
  announceDeletion(threadId);
}

export function LeftRunning({ processes }: { processes: Process[] }) {
  return (
    processes.length > 0 && (
      <>
        <p>What its turns left running stops:</p>
        <PathList rows={processes.map(({ command }) => ({ path: command }))} />
      </>
    )
  );
}

/** Follows the list of a worktree's unsaved work. `folder` is the thread's. */
export function WhatIsSaved({ folder, state: { worktree, savedIn } }: { folder: string; state: WorktreeState }) {
  return (
    <p>
      The files are saved for 30 days in the Time Machine of <bdi title={savedIn}>“{folderName(savedIn)}”</bdi>.{" "}
      <b>Lost for good:</b> any commit or stash listed here, the history of a repository inside it,{" "}
      {folder !== worktree.root && "anything outside this thread's folder, "}
      files that are unreadable or over the size limit, and an ignored folder of over 200 files.
    </p>
  );
}
