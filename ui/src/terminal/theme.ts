import type { ITerminalOptions } from "@xterm/xterm";

export const DARK = matchMedia("(prefers-color-scheme: dark)");

/** The page's font and colours as they are now. */
export function looks(): ITerminalOptions {
  const style = getComputedStyle(document.documentElement);
  const of = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const [black, white] = DARK.matches ? [of("line"), of("text")] : [of("text"), of("line")];
  return {
    fontFamily: of("mono"),
    theme: {
      background: of("page"),
      foreground: of("text"),
      cursor: of("accent"),
      cursorAccent: of("page"),
      selectionBackground: of("accent"),
      scrollbarSliderBackground: of("line-strong"),
      scrollbarSliderHoverBackground: of("muted"),
      scrollbarSliderActiveBackground: of("muted"),
      overviewRulerBorder: of("page"),
      black,
      red: of("danger"),
      green: of("added"),
      yellow: of("warning"),
      blue: of("code-name"),
      magenta: of("code-keyword"),
      cyan: of("accent"),
      white,
      brightBlack: of("muted"),
      brightRed: of("danger"),
      brightGreen: of("code-string"),
      brightYellow: of("code-number"),
      brightBlue: of("code-name"),
      brightMagenta: of("code-keyword"),
      brightCyan: of("accent"),
      brightWhite: "#ffffff",
    },
  };
}
