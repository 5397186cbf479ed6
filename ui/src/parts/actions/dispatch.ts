import { chordOf } from "../lib/chord";
import { isComposing } from "../lib/keys";
import { isDialogOpen } from "../overlays/dialogs";
import { attempt } from "../refusals/attempt";
import { actionWith } from "./bindings";
import { type Action, runnerOf } from "./registry";

/** Runs the action that has the key, unless something on the page has taken the key for itself. */
export function dispatchKey(event: KeyboardEvent) {
  const chord = event.defaultPrevented || isComposing(event) ? undefined : chordOf(event);
  const action = chord && actionWith(chord);
  if (!action) return;
  event.preventDefault();
  if (action.anywhere || !(event.repeat || isDialogOpen())) runAction(action);
}

export function runAction(action: Action) {
  const run = runnerOf(action);
  if (run) attempt(action.title, async () => run());
}
