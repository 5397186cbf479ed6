/** The word at the caret that can be completed. `start` is where its sign stands. */
export interface Trigger {
  sign: "/" | "@";
  query: string;
  start: number;
  end: number;
}

/** A command is the prompt's first word, and no path. A file's `@` begins a word, so an address is left alone. */
export function findTrigger(text: string, caret: number): Trigger | undefined {
  let start = caret;
  while (start > 0 && /\S/.test(text.charAt(start - 1))) start--;
  if (start === caret) return undefined;
  const end = caret + text.slice(caret).search(/\s|$/);
  const [sign, query] = [text[start], text.slice(start + 1, caret)];
  if (sign === "@" || (sign === "/" && start === 0 && !query.includes("/"))) return { sign, query, start, end };
  return undefined;
}

/** Puts `word` and a space in place of the trigger. */
export function complete(text: string, { start, end }: Trigger, word: string): { text: string; caret: number } {
  const head = `${text.slice(0, start)}${word} `;
  return { text: head + text.slice(end).replace(/^ /, ""), caret: head.length };
}

export function mention(path: string): string {
  return /\s/.test(path) ? `@"${path}"` : `@${path}`;
}
