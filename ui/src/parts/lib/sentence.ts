import { capitalize } from "./format";

/** A word of prose. A path, a quoted name, or a name before a colon as in "notes: is read-only", is not one. */
const OPENING_WORD = /^\p{Ll}+(?:['’]\p{Ll}+)?(?=[,;]?(?:\s|$))/u;
const COMMANDS = new Set(["bash", "claude", "codex", "git", "node", "npm", "npx", "opencode", "sh", "ssh", "zsh"]);

/** A message of the engine's, in its own words, with a capital and a full stop. */
export function sentence(message: string): string {
  const text = message.trim();
  const word = OPENING_WORD.exec(text)?.[0];
  const opened = word && !COMMANDS.has(word) ? capitalize(text) : text;
  return !text || /[.!?…:。]$/.test(text) ? opened : `${opened}.`;
}
