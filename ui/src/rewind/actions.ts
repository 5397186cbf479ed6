import { type Action, onThread } from "../parts/actions/registry";
import { showBringBackFor } from "./BringBackDialog";
import { showBringIn } from "./BringInDialog";
import { showRestore } from "./RestoreDialog";
import { undoRewind } from "./undo";

export const REWIND_ACTIONS: Action[] = [
  {
    id: "rewind.undo",
    needs: "rewind/undo",
    title: "Undo rewind",
    group: "Going back",
    key: "Alt+Z",
    offer: onThread(
      ({ id }) => undoRewind(id),
      (thread) => thread.canUndoRewind,
    ),
  },
  {
    id: "rewind.bringBack",
    needs: "rewind/bringBack",
    title: "Bring back turns",
    group: "Going back",
    key: "Alt+T",
    offer: onThread(showBringBackFor, (thread) => thread.canBringBack),
  },
  {
    id: "rewind.discard",
    needs: "restore/apply",
    title: "Discard changes since the latest reply",
    group: "Going back",
    key: "Alt+X",
    offer: onThread((thread) => showRestore(thread)),
  },
  {
    id: "worktree.bringIn",
    needs: "worktree/bringIn",
    title: "Apply the worktree's changes",
    group: "Folder",
    key: "Alt+I",
    offer: onThread(showBringIn, (thread) => thread.worktree !== null),
  },
];
