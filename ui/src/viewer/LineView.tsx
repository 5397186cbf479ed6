import {
  type CSSProperties,
  type KeyboardEvent,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useRef,
  useState,
} from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { AuthorCell } from "../blame/AuthorCell";
import { askAbout, cellOf } from "../blame/card";
import { nextRun, placeInRun } from "../blame/runs";
import { usePaint } from "../parts/diff/usePaint";
import type { Viewing } from "../parts/files/store";
import { chordOf } from "../parts/lib/chord";
import styles from "./LineView.module.css";
import { RowText } from "./RowText";
import { firstWhere, type Layout, type Row } from "./text";
import type { Find } from "./useFind";
import type { Gutter } from "./useGutter";
import { usePlace } from "./usePlace";
import { useSelecting } from "./useSelecting";

/** In pixels, for a row that does not wrap. */
const ROW_HEIGHT = 20;
/** In pixels, and near enough to tell where a row wraps. */
const CHARACTER_WIDTH = 7.7;
const MARGINS = 80;

export interface LineViewHandle {
  /** Where the reader is. */
  reading: () => Row | undefined;
  /** Opens the card of the author of the line that was last clicked, or else of where the reader is. */
  askWhy: () => void;
}

interface Props {
  ref: Ref<LineViewHandle>;
  viewing: Viewing;
  layout: Layout;
  find: Find;
  /** Absent while the authors are hidden. */
  gutter?: Gutter;
}

/** A file's lines, of which only those in view are drawn. Whatever stands before a row's `<code>` is its gutter. */
export function LineView({ ref, viewing, layout, find, gutter }: Props) {
  const { lines, rows } = layout;
  const box = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const paint = usePaint(lines, viewing.path);
  const { marked, onScroll, topRow, reading } = usePlace(box, list, viewing, layout);
  const { keptRows, pointedRow, selectAll } = useSelecting(box, layout);
  // A link to a line is newer than any click.
  useEffect(() => {
    pointedRow.current = undefined;
  }, [pointedRow, viewing]);
  const [top, setTop] = useState(0);
  useImperativeHandle(ref, () => ({
    reading,
    askWhy() {
      const row = reading(rows[pointedRow.current ?? -1]);
      if (row) askAbout(cellOf(viewing.path, row.line, row.column));
    },
  }));

  const current = find.matches[find.place];
  const showMatch = useEffectEvent(() => {
    if (!current) return;
    const drawn = box.current?.querySelector("[data-current=true]");
    const [inner, outer] = [drawn?.getBoundingClientRect(), box.current?.getBoundingClientRect()];
    if (inner && outer && inner.top >= outer.top && inner.bottom <= outer.bottom) return;
    if (drawn) return drawn.scrollIntoView({ block: "center" });
    // A row that wraps can be taller than the view.
    const index = firstWhere(rows, ({ start }) => start > current.start) - 1;
    const { clientWidth = 0, clientHeight = 0 } = box.current ?? {};
    const wraps = ((current.start - (rows[index]?.start ?? 0)) * CHARACTER_WIDTH) / Math.max(clientWidth - MARGINS, 1);
    list.current?.scrollToIndex(index, { offset: Math.floor(wraps) * ROW_HEIGHT - clientHeight / 2 });
  });
  useEffect(() => showMatch(), [find.move]);

  function drawAuthor({ thread, authors }: Gutter, { line, column }: Row, index: number) {
    // A run that begins above the view has its label in the first row that shows.
    const above = [index - 1, index - 2].map((each) => (index < top || each >= top ? rows[each]?.line : undefined));
    function step(direction: 1 | -1) {
      const next = authors && nextRun(authors, line, direction);
      if (next === undefined) return;
      list.current?.scrollToIndex(
        firstWhere(rows, (row) => row.line >= next),
        { align: "nearest" },
      );
      askAbout(cellOf(viewing.path, next));
    }
    return (
      <AuthorCell
        {...{ thread, authors, line, column }}
        path={viewing.path}
        place={placeInRun(authors, line, above)}
        onStep={step}
      />
    );
  }

  function onKeyDown(event: KeyboardEvent) {
    const keys: Record<string, (() => void) | undefined> = {
      "Mod+A": selectAll,
      Home: () => list.current?.scrollToIndex(0),
      End: () => list.current?.scrollToIndex(rows.length - 1, { align: "end" }),
    };
    const act = keys[chordOf(event.nativeEvent)?.replace(/^Mod\+(?=Home|End)/, "") ?? ""];
    if (!act) return;
    event.preventDefault();
    act();
  }

  return (
    <section
      ref={box}
      className={styles.lines}
      style={{ "--digits": String(lines.length).length } as CSSProperties}
      aria-label={`Lines of ${viewing.path}`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
      tabIndex={0}
      dir="ltr"
      data-content
      onKeyDown={onKeyDown}
    >
      <Virtualizer
        ref={list}
        data={rows}
        itemSize={ROW_HEIGHT}
        bufferSize={400}
        keepMounted={keptRows}
        onScroll={(scrolled) => {
          onScroll(scrolled);
          setTop(topRow());
        }}
      >
        {(row, index) => (
          <div
            key={index}
            className={styles.row}
            data-row={index}
            data-kept={keptRows.includes(index)}
            aria-current={marked && row.line >= marked.first && row.line <= marked.last ? "location" : undefined}
          >
            {gutter && drawAuthor(gutter, row, index)}
            <span className={styles.number}>{row.column === 0 && row.line + 1}</span>
            <RowText row={row} pieces={paint(row.line)} matches={find.matches} current={current} />
          </div>
        )}
      </Virtualizer>
    </section>
  );
}
