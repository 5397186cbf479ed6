import { useMemo, useState } from "react";
import { Virtualizer } from "virtua";
import { Button } from "../../parts/components/Button";
import { Coloured } from "../../parts/output/Coloured";
import { useFoundIn } from "../found";
import { lineStarts, splitLines } from "./lines";
import styles from "./output.module.css";

/**
 * In lines. Longer output shows its start and its end, since laying all of it out would stall the window.
 * The engine shortens output by the same numbers.
 */
const HEAD = 20;
const TAIL = 100;
/** How many lines show on each side of a match in between. */
const AROUND = 5;

interface Props {
  text: string;
  /** The same with colour codes. */
  styled?: string;
  /** Its name among the parts of the turn that can be searched. */
  part: string;
  /** Whether the lines in between have been asked for already. */
  startsOpen?: boolean;
  onOpen?: () => void;
}

/** Plain text of any length, such as what a script printed. */
export function Output({ text, styled, part, startsOpen = false, onOpen }: Props) {
  const [whole, setWhole] = useState(startsOpen);
  const found = useFoundIn(part);
  const lines = useMemo(() => splitLines(text, styled), [text, styled]);
  const starts = useMemo(() => (found ? lineStarts(lines) : []), [found, lines]);
  const stretch = (from: number, to: number) => (
    <pre data-part={part} data-from={starts[from]}>
      <Coloured text={lines.slice(from, to).join("")} />
    </pre>
  );

  function open() {
    setWhole(true);
    onOpen?.();
  }

  if (lines.length === 0) return null;
  if (lines.length <= 2 * (HEAD + TAIL)) return stretch(0, lines.length);
  if (whole && !found) {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
      <div ref={focusIfPressed} className={styles.whole} tabIndex={0}>
        <Virtualizer data={lines}>{(_, index) => stretch(index, index + 1)}</Virtualizer>
      </div>
    );
  }
  const tail = lines.length - TAIL;
  const match = found ? starts.findLastIndex((start) => start <= found.offset) : -1;
  const [from, to] = [Math.max(match - AROUND, HEAD), Math.min(match + AROUND + 1, tail)];
  const showsMatch = match >= HEAD && match < tail;
  const gap = found ? <p title="Lines are left out here">⋯</p> : <ShowBetween onClick={open} />;
  return (
    <div>
      {stretch(0, HEAD)}
      {showsMatch && from > HEAD && gap}
      {showsMatch && stretch(from, to)}
      {(!showsMatch || to < tail) && gap}
      {stretch(tail, lines.length)}
    </div>
  );
}

export function ShowBetween(props: { busy?: boolean; onClick: () => void }) {
  return (
    <Button look="link" small {...props}>
      Show the lines in between
    </Button>
  );
}

/** It takes the place of the button, but must not take the focus from a search that has moved on. */
function focusIfPressed(element: HTMLElement | null) {
  if (!document.activeElement?.matches("input, textarea")) element?.focus();
}
