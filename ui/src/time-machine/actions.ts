import { QUESTION } from "../bisect/words";
import { branchCommand } from "../fork/ForkDialog";
import { type Action, onThread } from "../parts/actions/registry";
import { clearConversation } from "../summary/clear";
import { showNameCheckpoint } from "./named";
import { showBisect, showTimeMachine } from "./TimeMachine";
import { undoLastEdit } from "./undoEdit";

export const TIME_MACHINE_ACTIONS: Action[] = [
  {
    id: "back.timeMachine",
    needs: "history/read",
    title: "Time Machine",
    group: "Going back",
    key: "Alt+H",
    offer: onThread(showTimeMachine),
  },
  {
    id: "back.bisect",
    needs: "history/bisect",
    title: QUESTION,
    group: "Going back",
    key: "Alt+K",
    offer: onThread((thread) => showBisect(thread)),
  },
  {
    id: "back.undoEdit",
    needs: "edit/undo",
    title: "Undo last edit",
    group: "Going back",
    key: "Alt+U",
    offer: onThread(({ id }) => undoLastEdit(id)),
  },
  {
    id: "back.nameCheckpoint",
    needs: "checkpoint/create",
    title: "Name a checkpoint",
    group: "Going back",
    key: "Mod+S",
    offer: onThread(showNameCheckpoint),
  },
  {
    id: "back.fork",
    needs: "thread/fork",
    title: "Fork from the latest reply",
    group: "Going back",
    key: "Alt+B",
    offer: onThread((thread) => branchCommand(thread, "")),
  },
  {
    id: "conversation.clear",
    needs: "thread/clear",
    title: "Start a new conversation in this thread",
    group: "Conversation",
    key: "Mod+Shift+L",
    offer: onThread(clearConversation),
  },
];
