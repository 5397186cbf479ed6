import { type Chord, chordLabel } from "../lib/chord";
import styles from "./Key.module.css";

/** `decorative` keeps it out of the name of the control that it is in. */
export function Key({ chord, decorative }: { chord: Chord; decorative?: boolean }) {
  return (
    <kbd className={styles.key} aria-hidden={decorative}>
      {chordLabel(chord)}
    </kbd>
  );
}
