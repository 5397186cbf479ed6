// Finds what may be the name of a file in some text. Only `resolveFiles` knows whether it is one.

export { resolveFiles } from "./resolver";

export interface FilePlace {
  path: string;
  line?: number;
  lastLine?: number;
}

export interface Mention extends FilePlace {
  start: number;
  end: number;
}

/** In characters. */
const LONGEST_PATH = 400;

const ADDRESS = /(?!file:)[a-z]{2,10}:\/\/\S*/u.source;
/** Brackets count only as routes have them, in `app/(shop)/[id].tsx`. */
const NAME = /(?:[\p{L}\p{N}\p{M}_.+@~$%/\\-]+|\[{1,2}[\w.-]{1,60}\]{1,2}(?=[/.][\w[(])|\([\w.-]{1,60}\)(?=\/))+/u
  .source;
const WORD = new RegExp(`${ADDRESS}|(file://)?((?:[A-Za-z]:(?=[/\\\\]))?${NAME})`, "gu");
const QUOTED = /(["'`])([^\s"'`][^"'`\n]{0,200}\.\w{1,10})\1/g;
const LINES = /:(\d+)(?:[-–](\d+)|:\d+)?|#L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?|\((\d+)(?:, ?\d+)?\)/.source;
const LINES_AFTER = new RegExp(`${LINES}|"?[,:]? line (\\d+)`, "y");
const LINES_AT_END = new RegExp(`(?:${LINES})$`);
const LOOKS_LIKE_A_FILE = /[/\\][^/\\]|\.\d?\p{L}/u;
/** Windows would look for it on the network. */
const ON_ANOTHER_MACHINE = /^[/\\]{2}/;
/** Scripts that put no space between a name and the words around it. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u.source;
const WORDS_AFTER = new RegExp(`(?<=\\.\\w{1,10})${UNSPACED}[^/.]*$`, "u");
/** Such words, or the side that git puts before a path in a diff. */
const WORDS_BEFORE = new RegExp(`^(?:[ab]/|[^/.]*${UNSPACED}(?=[\\w.]+[\\w/-]*[/.]\\w))`, "u");

/** In the order of the text. Where it can be read in two ways they overlap, and the longer comes first. */
export function findMentions(text: string): Mention[] {
  const mentions: Mention[] = [];
  function add(start: number, nameEnd: number, path: string) {
    LINES_AFTER.lastIndex = nameEnd;
    const lines = LINES_AFTER.exec(text);
    const isLikely = LOOKS_LIKE_A_FILE.test(path) || (lines && /^\p{L}/u.test(path));
    if (!isLikely || ON_ANOTHER_MACHINE.test(path)) return;
    mentions.push({ start, end: nameEnd + (lines?.[0].length ?? 0), path, ...linesOf(lines) });
  }

  for (const { index, 1: scheme = "", 2: word } of text.matchAll(WORD)) {
    if (!word || word.length > LONGEST_PATH) continue;
    const name = word.replace(/\.+$/, "").replace(WORDS_AFTER, "");
    const end = index + scheme.length + name.length;
    add(index, end, scheme ? fromAddress(name) : name);
    const before = scheme ? undefined : WORDS_BEFORE.exec(name)?.[0];
    if (before) add(index + before.length, end, name.slice(before.length));
  }
  for (const { index, 2: name = "" } of text.matchAll(QUOTED)) {
    if (name.includes(" ")) add(index + 1, index + 1 + name.length, name);
  }
  return mentions.sort((one, other) => one.start - other.start || other.end - one.end);
}

/** Reads all of `text` as one name, which may have spaces, and a line after it. */
export function parsePlace(text: string): FilePlace {
  const lines = LINES_AT_END.exec(text);
  return { path: text.slice(0, lines?.index), ...linesOf(lines) };
}

export function isPlausible(path: string): boolean {
  return path !== "" && path.length <= LONGEST_PATH && !path.includes("\n") && !ON_ANOTHER_MACHINE.test(path);
}

/** The path in a link's address. */
export function fromAddress(address: string): string {
  const path = address.replace(/^file:\/\//, "").replace(/^\/(?=[a-z]:\/)/i, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function linesOf(match: RegExpExecArray | null): Omit<FilePlace, "path"> {
  const [line, lastLine] = match?.slice(1).filter(Boolean).map(Number) ?? [];
  return { ...(line && { line }), ...(line && lastLine && lastLine > line && { lastLine }) };
}
