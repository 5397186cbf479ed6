import { type Action, onThread } from "../parts/actions/registry";
import { focusComposer } from "../parts/lib/focus";
import { stopThread } from "../queue/stop";

const group = "Conversation";

export const COMPOSER_ACTIONS: Action[] = [
  { id: "composer.focus", title: "Go to the composer", group, key: "Mod+L", offer: onThread(focusComposer) },
  {
    id: "turn.stop",
    title: "Stop the turn",
    group,
    key: "Mod+.",
    offer: onThread(
      ({ id }) => stopThread(id),
      ({ working }) => working,
    ),
  },
  {
    id: "request.focus",
    title: "Go to what the agent asks",
    group,
    key: "Alt+Q",
    offer: onThread(
      () => document.querySelector<HTMLElement>("article [aria-live] :is(button, input)")?.focus(),
      ({ status }) => status === "waiting",
    ),
  },
  { id: "queue.resume", title: "Resume the queued prompts", group, key: "Alt+G" },
  { id: "composer.model", title: "Choose the model", group, key: "Alt+M" },
  { id: "composer.effort", title: "Choose the effort", group, key: "Alt+Shift+M" },
  { id: "composer.access", title: "Choose the access mode", group, key: "Alt+Shift+P" },
  { id: "thread.usage", title: "Show usage and limits", group, key: "Alt+Shift+L" },
  { id: "composer.attach", title: "Attach images", group, key: "Alt+Shift+I" },
];
