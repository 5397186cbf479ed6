/** The word at the caret that can be completed. `start` is where its sign stands. */
export interface Trigger {
  sign: "/" | "@";
  query: string;
  start: number;
  end: number;
}

/** A dot or a quotation mark can also be inside a name. */
const WORD_END = /[\s,;:!?)\]}，。、；：！？）]|[.'’”]+(?![\p{L}\p{N}_])|$/u;
const PUNCTUATION = /^[,;:!?)\]}，。、；：！？）.'’”]*/;

/** A command is the prompt's first word, and no path. A file's `@` begins a word, so an address is left alone. */
export function findTrigger(text: string, caret: number): Trigger | undefined {
  let start = caret;
  while (start > 0 && /\S/.test(text.charAt(start - 1))) start--;
  if (start === caret) return undefined;
  const end = caret + text.slice(caret).search(WORD_END);
  const [sign, query] = [text[start], text.slice(start + 1, caret)];
  if (sign === "@" || (sign === "/" && start === 0 && !query.includes("/"))) return { sign, query, start, end };
  return undefined;
}

/** Puts `word` in place of the trigger, and a space after it and after any punctuation that follows. */
export function complete(text: string, { start, end }: Trigger, word: string): { text: string; caret: number } {
  const [punctuation = ""] = PUNCTUATION.exec(text.slice(end)) ?? [];
  const head = `${text.slice(0, start)}${word}${punctuation} `;
  return { text: head + text.slice(end + punctuation.length).replace(/^ /, ""), caret: head.length };
}

export function mention(path: string): string {
  return /\s/.test(path) ? `@"${path}"` : `@${path}`;
}
