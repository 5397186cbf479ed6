import Anser from "anser";
import { memo } from "react";
import { WithFiles } from "../files/WithFiles";
import styles from "./Coloured.module.css";

/** More stretches of colour than this would stall the window, so such a text is drawn plain. */
const MOST_STRETCHES = 3000;
/** Each with the hue, in degrees, at which it ends. */
const HUES = { red: 20, yellow: 75, green: 160, cyan: 200, blue: 265, magenta: 335 };

interface Props {
  text: string;
  /** For a dialog, which would cover the file that a link opens. */
  withoutLinks?: boolean;
}

/** Text with a terminal's colour codes, and with links to the files that it names. */
export const Coloured = memo(({ text, withoutLinks }: Props) => {
  if (!text.includes("\x1b")) return withoutLinks ? text : <WithFiles text={text} />;
  let plain = "";
  const stretches = Anser.ansiToJson(text, { remove_empty: true }).map((stretch) => {
    const start = plain.length;
    plain += stretch.content;
    return { ...stretch, start, end: plain.length };
  });
  if (stretches.length > MOST_STRETCHES) return withoutLinks ? plain : <WithFiles text={plain} />;

  // A compiler gives a file's name and its line different colours, so a link can cover several stretches.
  const draw = (from: number, to: number) =>
    stretches
      .filter(({ start, end }) => start < to && end > from)
      .map(({ start, end, fg, bg, decorations }) => {
        const words = plain.slice(Math.max(start, from), Math.min(end, to));
        if (!fg && !bg && decorations.length === 0) return words;
        return (
          <span
            key={start}
            className={styles.coloured}
            data-colour={nearestColour(fg)}
            data-ground={nearestColour(bg)}
            data-looks={decorations.join(" ")}
          >
            {words}
          </span>
        );
      });
  return withoutLinks ? draw(0, plain.length) : <WithFiles text={plain} draw={draw} />;
});

/** A program chose its colours for a background that it could not see, so each becomes one of the theme's. */
function nearestColour(rgb: string | null): string | undefined {
  if (!rgb) return undefined;
  const [red = 0, green = 0, blue = 0] = rgb.split(",").map(Number);
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (most - least < 40) return most > 60 && most < 200 ? "grey" : "plain";
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  return Object.entries(HUES).find(([, end]) => hue < end)?.[0] ?? "red";
}
