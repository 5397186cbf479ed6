import { type RefObject, useLayoutEffect, useMemo, useRef } from "react";
import type { VirtualizerHandle } from "virtua";
import type { DiffLine } from "../parts/diff/lines";
import type { Viewing } from "../parts/files/store";
import { firstWhere, followLine, type Layout, type Row } from "./text";

/** In pixels. With less of it in view, a row has its words cut off. */
const READABLE = 16;

interface Place {
  /** The file as it was then. */
  lines: DiffLine[];
  line: number;
  column: number;
  /** In pixels, from the top of the row. */
  offset: number;
}

// Outside the component, so that both outlast a look at another thread, and a moment in which the file is gone.
const places = new WeakMap<Viewing, Place>();
const firstSeen = new WeakMap<Viewing, DiffLine[]>();

/** Scrolls to the lines that were asked for, and then keeps them marked, and the reader in place, as the file changes. */
export function usePlace(
  box: RefObject<HTMLElement | null>,
  list: RefObject<VirtualizerHandle | null>,
  viewing: Viewing,
  { lines, rows }: Layout,
) {
  const marked = useMemo(() => {
    const then = firstSeen.get(viewing) ?? lines;
    firstSeen.set(viewing, then);
    const { line, lastLine = line } = viewing;
    if (!line || !lastLine) return undefined;
    const follow = (number: number) => followLine(then, lines, Math.min(number, then.length) - 1);
    const first = follow(line);
    return { first, last: Math.max(first, follow(lastLine)) };
  }, [viewing, lines]);

  const rowAt = (pixels: number) => list.current?.findItemIndex(list.current.scrollOffset + pixels) ?? 0;

  const isNew = useRef(true);
  useLayoutEffect(() => {
    const rowOf = (line: number, column = 0) =>
      Math.max(0, firstWhere(rows, (row) => row.line > line || (row.line === line && row.column > column)) - 1);
    const place = places.get(viewing);
    if (place) {
      const row = rowOf(followLine(place.lines, lines, place.line), place.column);
      const hasMoved = row !== list.current?.findItemIndex(list.current.scrollOffset);
      if (isNew.current || hasMoved) list.current?.scrollToIndex(row, { offset: place.offset });
    } else {
      list.current?.scrollToIndex(rowOf(marked?.first ?? 0), {
        offset: marked && -Math.round((box.current?.clientHeight ?? 0) / 4),
      });
    }
    isNew.current = false;
  }, [box, list, viewing, lines, rows, marked]);

  return {
    marked,
    onScroll(scrolled: number) {
      const index = rowAt(0);
      const { line = 0, column = 0 } = rows[index] ?? {};
      places.set(viewing, { lines, line, column, offset: scrolled - (list.current?.getItemOffset(index) ?? 0) });
    },
    /** The index of the first row that can be read. */
    topRow: () => rowAt(READABLE),
    /** Of the rows in view: `preferred`, or else that of the marked line, or else the first. */
    reading(preferred?: Row) {
      const inView = rows.slice(rowAt(0), rowAt(list.current?.viewportSize ?? 0) + 1);
      return inView.find((row) => row === preferred) ?? inView.find(({ line }) => line === marked?.first) ?? inView[0];
    },
  };
}
