import { useState } from "react";
import { Virtualizer } from "virtua";
import { Button } from "../parts/components/Button";
import styles from "./items.module.css";

/** In lines. Longer output shows its start and its end, since laying all of it out would stall the window. */
const HEAD = 20;
const TAIL = 100;
/** A longer line counts as several. */
const LINE = /[^\n]{0,500}\n|[^\n]{1,500}/gu;

/** Plain text of any length, such as what a script printed. */
export function Output({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  const lines = text.match(LINE) ?? [];
  if (lines.length === 0) return null;
  if (lines.length <= 2 * (HEAD + TAIL)) return <pre>{text}</pre>;
  if (whole) {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
      <div ref={takeFocus} className={styles.output} tabIndex={0}>
        <Virtualizer data={lines}>{(line) => <pre>{line}</pre>}</Virtualizer>
      </div>
    );
  }
  return (
    <div>
      <pre>{lines.slice(0, HEAD).join("")}</pre>
      <Button look="link" small onClick={() => setWhole(true)}>
        Show the lines in between
      </Button>
      <pre>{lines.slice(-TAIL).join("")}</pre>
    </div>
  );
}

function takeFocus(element: HTMLElement | null) {
  element?.focus();
}
