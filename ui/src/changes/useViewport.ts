import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Heights, layOut } from "./layout";
import { HEAD_HEIGHT, LINE_HEIGHT, locate, type Mark, markOf, type Position, type Section } from "./rows";

/** In pixels, on either side of the view. */
const DRAWN_AHEAD = 300;
const READ_AHEAD = 1500;
/** In pixels: what may be cut off the top of a row without touching its words. */
const ABOVE_WORDS = 4;

export type Align = "start" | "center" | "nearest";

/**
 * Says which rows to draw, and where. The reader's place is a row and not an offset, so it holds while files load, fold
 * and change above it. A list that measures by index, as the window's others do, would lose it.
 */
export function useViewport(sections: Section[]) {
  const box = useRef<HTMLDivElement>(null);
  const [heights] = useState(() => new Heights());
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const [size, setSize] = useState(0);
  /** `past` is how far the top of the view lies below that of the row. */
  const place = useRef<{ mark: Mark; past: number }>(undefined);
  const scrolled = useRef({ wanted: 0, got: 0 });
  const [observer] = useState(() => new ResizeObserver(redraw));

  const layout = layOut(sections, heights);
  const { offsetOf, positionAt, total } = layout;
  const top = Math.max(0, Math.min(offsetOfPlace(), total - size));

  function offsetOfPlace(): number {
    if (!place.current) return 0;
    const { mark, past } = place.current;
    const position = locate(sections, mark);
    if (sections[position[0]]?.rows[position[1]]?.key === mark.key && sections[position[0]]?.path === mark.path)
      return offsetOf(position) + past;
    if (mark.order === Infinity) return total;
    if (mark.key !== "unread" || sections[position[0]]?.folded) return offsetOf(position);
    return offsetOf([position[0], 1]) + past;
  }

  useEffect(() => () => observer.disconnect(), [observer]);
  useLayoutEffect(() => {
    const element = box.current;
    // While it is hidden, everything measures nothing.
    if (!element?.clientHeight) return;
    setSize(element.clientHeight);
    const drawn = [...element.querySelectorAll<HTMLElement>("[data-row]")];
    const moved = drawn.filter((row) => {
      const [section, index] = positionOf(row);
      return sections[section] && heights.measure(sections[section], index, row.offsetHeight);
    });
    if (moved.length > 0) redraw();
    if (top === scrolled.current.wanted) return;
    element.scrollTop = top;
    scrolled.current = { wanted: top, got: element.scrollTop };
  });

  function onScroll() {
    const offset = box.current?.scrollTop ?? 0;
    if (offset === scrolled.current.got || !box.current?.clientHeight) return;
    scrolled.current = { wanted: offset, got: offset };
    let position = positionAt(offset);
    // A file that has yet to be read will change its height, which must not move the one below that is being looked at.
    const below: Position = [position[0] + 1, 0];
    const isUnread = sections[position[0]]?.rows[position[1]]?.type === "unread";
    if (isUnread && sections[below[0]] && offsetOf(below) < offset + size) position = below;
    place.current = { mark: markOf(sections, position), past: offset - offsetOf(position) };
    flushSync(redraw);
  }

  function holdAt(mark: Mark, past = 0) {
    place.current = { mark, past };
    redraw();
  }

  function reveal(position: Position, align: Align) {
    // Both may have been measured since this was drawn.
    const [{ offsetOf }, size] = [layOut(sections, heights), box.current?.clientHeight ?? 0];
    const [start, end] = [offsetOf(position), offsetOf([position[0], position[1] + 1])];
    // A file's head stays over its first rows in view.
    const covered = position[1] === 0 ? 0 : HEAD_HEIGHT;
    const hold = (past: number) => holdAt(markOf(sections, position), past);
    if (align === "center") hold(-Math.round(size / 3));
    else if (align === "start" || start < top + covered) hold(-covered);
    else if (end > top + size) hold(Math.min(end - start - size, -covered));
  }

  const around = (margin: number) => [positionAt(top - margin), positionAt(top + size + margin - 1)] as const;
  return {
    box,
    layout,
    size,
    inView: around(0),
    /** The first row whose words show under the head of its file. */
    topRow: positionAt(top + HEAD_HEIGHT + LINE_HEIGHT - ABOVE_WORDS),
    drawn: around(DRAWN_AHEAD),
    near: around(READ_AHEAD),
    onScroll,
    reveal,
    holdAt,
    /** For the elements whose size can change by itself. */
    observe: useState(() => (element: Element | null) => {
      if (!element) return;
      observer.observe(element);
      return () => observer.unobserve(element);
    })[0],
  };
}

export function positionOf(row: HTMLElement): Position {
  return [Number(row.dataset.section), Number(row.dataset.row)];
}
