import { type Action, always } from "../actions/registry";
import { startNewThread } from "../new-thread/NewThreadDialog";
import { REWIND_ACTIONS } from "../rewind/actions";
import { showSettings } from "../settings/SettingsDialog";
import { TRANSCRIPT_ACTIONS } from "../transcript/actions";

/** Every action of the window. A feature keeps its own in an `actions.ts`, and adds them here. */
export const ACTIONS: Action[] = [
  ...REWIND_ACTIONS,
  ...TRANSCRIPT_ACTIONS,
  {
    id: "thread.new",
    title: "New thread",
    group: "Threads",
    key: "Mod+N",
    offer: always((thread) => startNewThread(thread?.folder)),
  },
  { id: "window.slate", title: "Show or hide the slate", group: "Window", key: "Mod+J" },
  { id: "window.settings", title: "Settings", group: "Window", key: "Mod+,", offer: always(() => showSettings()) },
];
