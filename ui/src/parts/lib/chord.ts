import { IS_MAC } from "./keys";

/**
 * A key with its modifiers, in the order "Mod+Ctrl+Alt+Shift+K". Mod is ⌘ on macOS and Ctrl elsewhere. A digit or sign
 * is written without Shift, since layouts differ in which of them need it.
 */
export type Chord = string;

const MODIFIERS = ["Control", "Shift", "Alt", "AltGraph", "Meta", "Super", "OS", "CapsLock", "NumLock"];
// + and = share a key on many layouts, and nobody holds Shift to zoom in.
const NAMES: Record<string, string> = { " ": "Space", "+": "Plus", "=": "Plus" };
const SIGN_AT: Record<string, string> = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
};
const LABELS: Record<string, string> = {
  Mod: IS_MAC ? "⌘" : "Ctrl",
  Alt: IS_MAC ? "⌥" : "Alt",
  Plus: "+",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};
const EDITING = /^Mod\+(Shift\+)?([ACVXYZ]|Enter|Backspace|Delete|Home|End|Arrow\w+)$/;

/** Nothing for a modifier alone, or for a character typed with AltGr. */
export function chordOf(event: KeyboardEvent): Chord | undefined {
  if (MODIFIERS.includes(event.key) || (!IS_MAC && event.getModifierState("AltGraph") && !event.altKey)) return;
  const key = latinKey(event);
  const isSign = /^[^a-z ]$/i.test(key);
  return [
    (IS_MAC ? event.metaKey : event.ctrlKey) && "Mod",
    IS_MAC ? event.ctrlKey && "Ctrl" : event.metaKey && "Super",
    event.altKey && "Alt",
    event.shiftKey && !isSign && "Shift",
    NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key),
  ]
    .filter(Boolean)
    .join("+");
}

/** The key as printed, or else, as on a Cyrillic layout or for a dead key, the US key in its place. */
function latinKey({ key, code }: KeyboardEvent): string {
  if (/^[ -~]+$/.test(key) && key !== "Dead" && key !== "Unidentified") return key;
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? SIGN_AT[code] ?? key;
}

export function chordLabel(chord: Chord): string {
  return chord
    .split("+")
    .map((part) => LABELS[part] ?? part)
    .join("+");
}

/** Why no action may have this chord, if so. */
export function chordProblem(chord: Chord): string | undefined {
  if (EDITING.test(chord)) return `${chordLabel(chord)} is needed for editing text. Press another key.`;
  if (/^(Mod|Ctrl|Super|Alt)\+|\bF\d+$/.test(chord)) return undefined;
  return `Hold ${chordLabel("Mod")} or ${chordLabel("Alt")} as well, or press a function key.`;
}
