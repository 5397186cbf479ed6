// biome-ignore-all lint/suspicious/noControlCharactersInRegex: they are a terminal's language

/** Its kind, the cursor's place, a mode, the size, a colour, a setting, or whether it has the focus. */
const REPORT = /^\x1b(\[[?>]?[\d;]*([cnRt]|\$y)|\[[IO]|[P\]].+(\x1b\\|\x07))$/s;

/** Whether the terminal says this by itself, as against what the user types. */
export function isReport(data: string): boolean {
  return REPORT.test(data);
}

/** Without control codes, with which a text could end its own paste and have the rest run. */
export function pastable(text: string): string {
  return text.replace(/[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g, "");
}
