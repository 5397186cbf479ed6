import { quit } from "../api/backend";
import { ATTEMPT_ACTIONS } from "../attempts/actions";
import { CHANGES_ACTIONS } from "../changes/actions";
import { showCommit } from "../changes/store";
import { COMPOSER_ACTIONS } from "../composer/actions";
import { FORK_ACTIONS } from "../fork/actions";
import { showHelp } from "../help/HelpDialog";
import { showKeys } from "../keys/KeysDialog";
import { startOnNewComputer } from "../new-thread/NewThreadDialog";
import { showPalette } from "../palette/Palette";
import { type Action, always } from "../parts/actions/registry";
import { PROCESS_ACTIONS } from "../processes/actions";
import { PROJECT_ACTIONS } from "../project/actions";
import { REWIND_ACTIONS } from "../rewind/actions";
import { showSettings } from "../settings/SettingsDialog";
import { shipActions } from "../ship/actions";
import { THREAD_ACTIONS } from "../sidebar/actions";
import { toggleSidebar } from "../sidebar/store";
import { TERMINAL_ACTIONS } from "../terminal/actions";
import { TIME_MACHINE_ACTIONS } from "../time-machine/actions";
import { TRANSCRIPT_ACTIONS } from "../transcript/actions";
import { VIEWER_ACTIONS } from "../viewer/actions";
import { ZOOM_ACTIONS } from "./zoom";

/** Every action of the window. A feature keeps its own in an `actions.ts`, and adds them here. */
export const ACTIONS: Action[] = [
  ...TIME_MACHINE_ACTIONS,
  ...REWIND_ACTIONS,
  ...COMPOSER_ACTIONS,
  ...TRANSCRIPT_ACTIONS,
  ...CHANGES_ACTIONS,
  ...shipActions(showCommit),
  ...VIEWER_ACTIONS,
  ...PROJECT_ACTIONS,
  ...PROCESS_ACTIONS,
  ...TERMINAL_ACTIONS,
  ...THREAD_ACTIONS,
  ...FORK_ACTIONS,
  ...ATTEMPT_ACTIONS,
  {
    id: "window.sidebar",
    title: "Show or hide the sidebar",
    group: "Window",
    key: "Mod+B",
    offer: always(toggleSidebar),
  },
  { id: "window.slate", title: "Show or hide the slate", group: "Window", key: "Mod+J" },
  { id: "window.palette", title: "Command palette", group: "Window", key: "Mod+K", offer: always(showPalette) },
  ...ZOOM_ACTIONS,
  { id: "window.keys", title: "Keys", group: "Window", key: "Mod+/", offer: always(showKeys) },
  { id: "window.settings", title: "Settings", group: "Window", key: "Mod+,", offer: always(() => showSettings()) },
  {
    id: "computer.add",
    title: "Add a computer",
    group: "Window",
    key: "Alt+Shift+A",
    offer: always(startOnNewComputer),
  },
  {
    id: "computer.list",
    title: "Computers",
    group: "Window",
    key: "Alt+Shift+C",
    offer: always(() => showSettings("computers")),
  },
  { id: "window.help", title: "Help", group: "Window", key: "F1", offer: always(showHelp) },
  { id: "window.quit", title: "Quit", group: "Window", key: "Mod+Q", offer: always(() => quit()) },
];
