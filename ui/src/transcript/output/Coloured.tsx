import Anser from "anser";
import { memo } from "react";
import styles from "./output.module.css";

/** More stretches of colour than this would stall the window, so such a text is drawn plain. */
const MOST_STRETCHES = 3000;
/** Each with the hue, in degrees, at which it ends. */
const HUES = { red: 20, yellow: 75, green: 160, cyan: 200, blue: 265, magenta: 335 };

/** Text with a terminal's colour codes. */
export const Coloured = memo(({ text }: { text: string }) => {
  if (!text.includes("\x1b")) return text;
  const stretches = Anser.ansiToJson(text, { remove_empty: true });
  if (stretches.length > MOST_STRETCHES) return stretches.map(({ content }) => content).join("");
  return stretches.map(({ content, fg, bg, decorations }, index) =>
    fg || bg || decorations.length > 0 ? (
      <span
        key={index}
        className={styles.coloured}
        data-colour={nearestColour(fg)}
        data-ground={nearestColour(bg)}
        data-looks={decorations.join(" ")}
      >
        {content}
      </span>
    ) : (
      content
    ),
  );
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
