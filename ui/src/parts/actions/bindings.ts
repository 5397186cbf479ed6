// Which key each action has.

import { type Chord, chordLabel } from "../lib/chord";
import { remembered } from "../lib/remembered";
import { type Action, allActions } from "./registry";

/** Only what the user changed, so that a new release's defaults reach everyone. Null is no key. */
export const useOwnKeys = remembered<Record<string, Chord | null | undefined>>("keys", {});

export function keyOf({ id, key }: Action): Chord | undefined {
  const own = useOwnKeys.getState();
  if (own[id] !== undefined) return own[id] ?? undefined;
  return Object.values(own).includes(key) ? undefined : key;
}

export function actionWith(chord: Chord): Action | undefined {
  return allActions().find((action) => keyOf(action) === chord);
}

/** An action that has the chord loses it. */
export function bind(action: Action, chord: Chord | null) {
  const holder = chord && actionWith(chord);
  if (holder) useOwnKeys.setState({ [holder.id]: null });
  useOwnKeys.setState({ [action.id]: chord === action.key ? undefined : chord });
}

export function resetKeys() {
  useOwnKeys.setState({}, true);
}

/** An action's key as the user reads it, for a tooltip or a menu. */
export function useKeyLabel(id: string): string | undefined {
  useOwnKeys();
  const action = allActions().find((each) => each.id === id);
  const chord = action && keyOf(action);
  return chord && chordLabel(chord);
}
