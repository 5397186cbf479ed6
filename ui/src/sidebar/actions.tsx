// What can be done to a thread, from its menu or by a key.

import { openTerminal, saveText } from "../api/backend";
import { call } from "../api/calls";
import { LOCAL } from "../api/computers";
import type { ThreadMarkParams, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { resumeNewThread, resumeSeveralWays, startNewThread, startSubThread } from "../new-thread/NewThreadDialog";
import { runAction } from "../parts/actions/dispatch";
import { type Action, always, onThread } from "../parts/actions/registry";
import { showDialog } from "../parts/overlays/dialogs";
import { hideToast, showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { projectOf } from "../parts/threads/place";
import { isCurrent, refreshThreads, selectedThread, selectThread, summaryOf, useThreads } from "../parts/threads/store";
import { childrenIn, descendantsOf, workingUnder } from "../parts/threads/tree";
import { needsUser, nextThread } from "../parts/threads/waiting";
import { stopTree } from "../queue/stop";
import { DeleteDialog } from "./DeleteDialog";
import { listedThreads } from "./folds";
import { RenameDialog } from "./RenameDialog";
import { toggleSidebar, useSidebar } from "./store";

/** Leaves room for the ending within a file name's 255 bytes, in any script. */
const FILE_NAME_CHARS = 60;

const FOCUS_LIST: Action = {
  id: "thread.focusList",
  title: "Go to the list of threads",
  group: "Threads",
  key: "Alt+L",
  offer: offerHiddenList,
};

export const THREAD_ACTIONS: Action[] = (
  [
    { id: "thread.new", title: "New thread", key: "Mod+N", offer: always(startThreadBeside) },
    { id: "thread.openFolder", title: "Open a folder", key: "Mod+O", offer: always(() => startNewThread()) },
    { id: "thread.newUnder", title: "New sub-thread", key: "Mod+Shift+N", offer: onThread(startSubThread) },
    {
      id: "attempts.new",
      needs: "attempts/start",
      title: "Try a new prompt several ways",
      key: "Alt+Shift+T",
      offer: always((thread) => resumeSeveralWays(thread && projectOf(thread))),
    },
    { id: "thread.next", title: "Next thread", key: "Alt+ArrowDown", offer: onThread((from) => step(from, 1)) },
    { id: "thread.previous", title: "Previous thread", key: "Alt+ArrowUp", offer: onThread((from) => step(from, -1)) },
    { id: "thread.nextInNeed", title: "Next waiting or unread thread", key: "Alt+N", offer: offerNextInNeed },
    FOCUS_LIST,
    { id: "thread.pin", title: "Pin or unpin the thread", key: "Alt+P", offer: onThread(togglePinned) },
    { id: "thread.archive", title: "Archive or restore the thread", key: "Alt+A", offer: onThread(toggleArchived) },
    { id: "thread.readAll", title: "Mark all threads as read", key: "Alt+Shift+U", offer: offerReadAll },
    { id: "thread.rename", title: "Rename the thread", key: "F2", offer: onThread(rename) },
    {
      id: "thread.export",
      needs: "thread/export",
      title: "Export as Markdown",
      key: "Mod+Shift+E",
      offer: onThread(exportThread),
    },
    {
      id: "thread.terminal",
      title: "Open in terminal",
      key: "Mod+Shift+T",
      offer: onThread(openInTerminal, ({ id }) => computerOf(id) === LOCAL),
    },
    { id: "thread.delete", title: "Delete the thread", key: "Alt+Shift+D", offer: onThread(askToDelete) },
    {
      id: "thread.stopTree",
      title: "Stop the whole tree",
      key: "Alt+.",
      offer: onThread(
        ({ id }) => stopTree(id),
        ({ id }) => workingUnder(id, useThreads.getState().threads).length > 0,
      ),
    },
  ] satisfies Omit<Action, "group">[]
).map((action) => ({ ...action, group: "Threads" }));

export function startThreadBeside(thread: ThreadSummary | undefined) {
  return resumeNewThread(thread && projectOf(thread));
}

export function rename(thread: ThreadSummary) {
  showDialog((close) => <RenameDialog thread={thread} onClose={close} />);
}

export function askToDelete(thread: ThreadSummary) {
  showDialog((close) => <DeleteDialog thread={thread} onClose={close} />);
}

export function togglePinned({ id, pinned }: ThreadSummary) {
  return mark({ threadId: id, pinned: !pinned });
}

export function toggleUnread({ id, unread }: ThreadSummary) {
  return mark({ threadId: id, unread: !unread });
}

export function toggleArchived({ id: threadId, archived }: ThreadSummary) {
  if (archived) return mark({ threadId, archived: false, tree: true });
  return attempt("Could not archive the thread", async () => {
    const [before, inView] = [listedThreads(), selectedThread()?.id ?? ""];
    const under = descendantsOf(threadId, childrenIn(useThreads.getState().threads ?? []));
    await call("thread/mark", { threadId, archived: true, tree: true });
    await refreshThreads(computerOf(threadId));
    // If the thread in view has left the list, the one that takes its place opens.
    const after = listedThreads();
    const next = after[before.indexOf(inView)] ?? after.at(-1);
    if (next && before.includes(inView) && !after.includes(inView)) selectThread(next);
    const undo = async () => {
      hideToast();
      // Those that were in the archive already stay there.
      const moved = [threadId, ...under.flatMap(({ id, archived }) => (archived ? [] : id))];
      await Promise.all(moved.map((id) => mark({ threadId: id, archived: false })));
      if (summaryOf(inView)) selectThread(inView);
    };
    showToast({ text: "Thread archived.", action: { label: "Restore", run: undo } });
  });
}

export function exportThread({ id, title }: ThreadSummary) {
  return attempt("Could not export the thread", async () => {
    const { markdown } = await call("thread/export", { threadId: id });
    const name = `${[...title].slice(0, FILE_NAME_CHARS).join("")}.md`;
    if (await saveText(name, markdown)) showToast({ text: "Thread exported." });
  });
}

export function openInTerminal({ id, folder }: ThreadSummary) {
  return attempt("Could not open a terminal", () => openTerminal(computerOf(id), folder));
}

function mark(params: ThreadMarkParams) {
  return attempt("Could not change the thread", () =>
    call("thread/mark", params).then(() => refreshThreads(computerOf(params.threadId))),
  );
}

function step(from: ThreadSummary, by: 1 | -1) {
  const listed = listedThreads();
  const place = listed.indexOf(from.id);
  const next = listed.at(place < 0 ? 0 : (place + by) % listed.length);
  if (next) selectThread(next);
}

function offerNextInNeed(inView: ThreadSummary | undefined) {
  const next =
    nextThread((thread) => needsUser(thread) && thread !== inView) ??
    nextThread((thread) => thread.unread && !thread.archived && thread !== inView);
  return next && (() => selectThread(next.id));
}

/** A list that is shown handles the action itself. */
function offerHiddenList() {
  if (!useSidebar.getState().hidden || !useThreads.getState().threads?.length) return undefined;
  return () => {
    toggleSidebar();
    runAction(FOCUS_LIST);
  };
}

/** The thread in view is read by being there, so a key for that one alone would do nothing. */
function offerReadAll() {
  const unread = useThreads.getState().threads?.filter((thread) => thread.unread && isCurrent(thread.id)) ?? [];
  return unread.length > 0 ? () => Promise.all(unread.map(toggleUnread)) : undefined;
}
