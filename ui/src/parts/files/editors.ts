// The editors that Respool knows, and the words that start each at a line. No shell ever reads them.

import { remembered } from "../lib/remembered";

/** `file` is absolute, so no program takes it for an option. */
type Arguments = (file: string, line: number) => string[];

export interface Editor {
  /** It is stored as the choice, so it never changes. */
  id: string;
  name: string;
  /** The names that its program has on one system or another. */
  programs: string[];
  at: Arguments;
  /** For a file on the computer that `ssh` knows as `host`. */
  overSsh?: (host: string) => Arguments;
  inTerminal?: boolean;
}

export const SYSTEM = "system";
export const OWN = "own";

/** `program` is the one of the editor's that was found when it was chosen. The rest is for `OWN`. */
export const useEditorChoice = remembered<{ id: string; program?: string; command: string; inTerminal: boolean }>(
  "editor",
  { id: SYSTEM, command: "", inTerminal: false },
);

const afterColon: Arguments = (file, line) => [`${file}:${line}`];
const withPlus: Arguments = (file, line) => [`+${line}`, file];
const withOption: Arguments = (file, line) => ["--line", String(line), file];
const withGoto: Arguments = (file, line) => ["--goto", `${file}:${line}`];
const codeOverSsh: Editor["overSsh"] = (host) => (file, line) => [
  "--remote",
  `ssh-remote+${host}`,
  ...withGoto(file, line),
];
const zedOverSsh: Editor["overSsh"] = (host) => (file, line) => [
  `ssh://${host}${file.split("/").map(encodeURIComponent).join("/")}:${line}`,
];

const JETBRAINS = {
  idea: "IntelliJ IDEA",
  pycharm: "PyCharm",
  webstorm: "WebStorm",
  phpstorm: "PhpStorm",
  goland: "GoLand",
  clion: "CLion",
  rustrover: "RustRover",
  rider: "Rider",
  rubymine: "RubyMine",
};

export const EDITORS: Editor[] = [
  { id: "code", name: "VS Code", programs: ["code", "code-insiders"], at: withGoto, overSsh: codeOverSsh },
  { id: "cursor", name: "Cursor", programs: ["cursor"], at: withGoto, overSsh: codeOverSsh },
  { id: "codium", name: "VSCodium", programs: ["codium"], at: withGoto },
  { id: "zed", name: "Zed", programs: ["zeditor", "zed"], at: afterColon, overSsh: zedOverSsh },
  { id: "sublime", name: "Sublime Text", programs: ["subl"], at: afterColon },
  ...Object.entries(JETBRAINS).map(([id, name]) => ({ id, name, programs: [id, `${id}.sh`], at: withOption })),
  { id: "kate", name: "Kate", programs: ["kate"], at: withOption },
  { id: "gedit", name: "gedit", programs: ["gedit"], at: withPlus },
  { id: "emacs", name: "Emacs", programs: ["emacs"], at: withPlus },
  { id: "vim", name: "Vim", programs: ["vim"], at: withPlus, inTerminal: true },
  { id: "neovim", name: "Neovim", programs: ["nvim"], at: withPlus, inTerminal: true },
  { id: "helix", name: "Helix", programs: ["hx", "helix"], at: afterColon, inTerminal: true },
  { id: "nano", name: "nano", programs: ["nano"], at: withPlus, inTerminal: true },
];

const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;

/** Quotes hold a word together. A backslash is only itself, as paths on Windows need. */
function wordsOf(command: string): string[] {
  return (command.match(WORD) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** Why a command of one's own cannot be used, if so. */
export function commandProblem(command: string): string | undefined {
  const [program, ...rest] = wordsOf(command);
  if (/["']/.test(command.replace(WORD, ""))) return "A quote in the command is not closed.";
  if (!program || program.includes("{file}")) return "The command needs to begin with a program.";
  // As in `sh -c "edit {file}"`, where a file's name would be run.
  if (rest.some((word) => word.includes("{file}") && /\s/.test(word)))
    return "{file} cannot share quotes with other words, where a file’s name could be run as a command.";
  return undefined;
}

/** The file comes last if the command does not place it. */
export function ownCommand(command: string, file: string, line: number): string[] {
  const words = command.includes("{file}") ? wordsOf(command) : [...wordsOf(command), "{file}"];
  return words.map((word) => word.replace(/\{file\}|\{line\}/g, (blank) => (blank === "{file}" ? file : String(line))));
}
