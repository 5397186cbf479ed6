// Which keys a terminal's program does not get.

import { actionWith } from "../parts/actions/bindings";
import type { Chord } from "../parts/lib/chord";
import { IS_MAC } from "../parts/lib/keys";

export const COPY: Chord = IS_MAC ? "Mod+C" : "Mod+Shift+C";
export const PASTE: Chord = IS_MAC ? "Mod+V" : "Mod+Shift+V";

/** The terminal's own actions, the zoom, and the actions whose keys no program can be sent. */
export function isWindowKey(chord: Chord): boolean {
  const action = actionWith(chord);
  const cannotBeSent = IS_MAC ? chord.startsWith("Mod+") : /^Mod\+Shift\+[A-Z]$/.test(chord);
  return action !== undefined && (action.group === "Terminal" || Boolean(action.anywhere) || cannotBeSent);
}
