// biome-ignore-all lint/suspicious/noControlCharactersInRegex: colour codes begin with one

/** In characters. Parsing a longer reply would stall the window, so it is shown like output. */
export const MAX_MARKDOWN = 100_000;

const CODE = /\x1b\[[\d;:]*m/g;
const RESET = /^\x1b\[0*[;m]/;
/** A longer line counts as several. */
const LINE = /[^\n]{0,500}\n|[^\n]{1,500}/gu;
const STYLED_LINE = /(?:\x1b\[[\d;:]*m|[^\n\x1b]){1,500}\n?|\n/gu;
/** Older codes than these have long been overruled. */
const MOST_CARRIED = 12;

/** Turns of earlier versions hold every frame of a line that was redrawn. */
export function lastFrames(text: string): string {
  if (!text.includes("\r")) return text;
  const lastFrame = (line: string) => line.split("\r").findLast(Boolean) ?? "";
  return text.split("\n").map(lastFrame).join("\n");
}

/** Each line begins with the colour codes that hold there, so that any of them can be drawn alone. */
export function splitLines(text: string, styled?: string): string[] {
  if (!styled) return lastFrames(text).match(LINE) ?? [];
  const open: string[] = [];
  return (styled.match(STYLED_LINE) ?? []).map((line) => {
    const carried = open.join("");
    for (const code of line.match(CODE) ?? []) {
      if (RESET.test(code)) open.length = 0;
      if (open.push(code) > MOST_CARRIED) open.shift();
    }
    return carried + line;
  });
}

/** Where each line starts in the text without its codes. */
export function lineStarts(lines: string[]): number[] {
  let end = 0;
  return lines.map((line) => {
    const start = end;
    end += line.replace(CODE, "").length;
    return start;
  });
}
