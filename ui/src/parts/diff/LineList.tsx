import { UnfoldVertical } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  type Ref,
  useId,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { count } from "../lib/format";
import styles from "./DiffView.module.css";
import { Line, LONG_LINE } from "./Line";
import { type DiffLine, isChange, lineInFile, toRows } from "./lines";
import { usePaint } from "./usePaint";

/** In pixels, for a line that does not wrap. */
const ROW_HEIGHT = 20;

interface Props {
  path: string;
  lines: DiffLine[];
  /** Gives the number in the new file of the line at the cursor. */
  cursorLine: Ref<() => number | undefined>;
}

/** One file's lines, of which only those in view are drawn. A cursor walks them. */
export function LineList({ path, lines, cursorLine }: Props) {
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const [unfolded, setUnfolded] = useState<ReadonlySet<number>>(new Set());
  const [unclipped, setUnclipped] = useState<ReadonlySet<number>>(new Set());
  const rows = useMemo(() => toRows(lines, unfolded), [lines, unfolded]);
  const paint = usePaint(lines, path);
  const startsChange = (row: number) => isChange(lineAt(row)) && !isChange(lineAt(row - 1));
  const [selection, setSelection] = useState(() => {
    const first = Math.max(
      0,
      rows.findIndex((_, row) => startsChange(row)),
    );
    return { anchor: first, cursor: first };
  });
  const cursor = Math.min(selection.cursor, rows.length - 1);
  const anchor = Math.min(selection.anchor, rows.length - 1);
  useImperativeHandle(cursorLine, () => () => lineInFile(lines, rows[cursor]?.start ?? 0));

  // The pane around holds the focus while a file loads.
  useLayoutEffect(() => {
    if (document.activeElement === box.current?.parentElement) box.current?.focus();
  }, []);

  function lineAt(row: number): DiffLine | undefined {
    return lines[rows[row]?.start ?? -1];
  }

  function moveTo(wanted: number, extend: boolean, align: "nearest" | "center" = "nearest") {
    const row = Math.max(0, Math.min(wanted, rows.length - 1));
    setSelection({ anchor: extend ? anchor : row, cursor: row });
    list.current?.scrollToIndex(row, { align });
  }

  function moveToChange(step: 1 | -1) {
    let row = cursor + step;
    while (rows[row] && !startsChange(row)) row += step;
    if (rows[row]) moveTo(row, false, "center");
  }

  /** Shows what the row hides. */
  function open(row: number) {
    const { start = 0, folded } = rows[row] ?? {};
    if (folded) setUnfolded(new Set(unfolded).add(start));
    else if ((lines[start]?.text.length ?? 0) > LONG_LINE && !unclipped.has(start))
      setUnclipped(new Set(unclipped).add(start));
  }

  function onKeyDown(event: KeyboardEvent) {
    const page = Math.floor((list.current?.viewportSize ?? 0) / ROW_HEIGHT) - 1;
    const by = (rows: number) => () => moveTo(cursor + rows, event.shiftKey);
    const keys: Record<string, (() => void) | undefined> = {
      ArrowDown: by(1),
      ArrowUp: by(-1),
      PageDown: by(page),
      PageUp: by(-page),
      End: by(rows.length),
      Home: by(-rows.length),
      n: () => moveToChange(1),
      p: () => moveToChange(-1),
      Enter: () => open(cursor),
    };
    const act = keys[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }

  function onClick({ target, shiftKey }: MouseEvent) {
    const option = target instanceof Element && target.closest<HTMLElement>("[data-row]");
    if (!option) return;
    const row = Number(option.dataset.row);
    const from = shiftKey ? anchor : row;
    setSelection({ anchor: from, cursor: row });
    if (rows[row]?.folded || target.closest("small")) open(row);
  }

  return (
    <div
      ref={box}
      className={styles.lines}
      role="listbox"
      aria-label={`Lines of ${path}`}
      aria-multiselectable
      aria-activedescendant={`${id}-${cursor}`}
      tabIndex={0}
      dir="ltr"
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <Virtualizer ref={list} data={rows} itemSize={ROW_HEIGHT} bufferSize={400} keepMounted={[cursor]}>
        {({ start, folded }, row) => {
          const line = lines[start];
          return (
            // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and points at its active row
            <div
              key={start}
              id={`${id}-${row}`}
              role="option"
              aria-selected={row >= Math.min(anchor, cursor) && row <= Math.max(anchor, cursor)}
              aria-posinset={row + 1}
              aria-setsize={rows.length}
              data-row={row}
            >
              {folded ? (
                <div className={styles.fold}>
                  <UnfoldVertical />
                  {count(folded, "unchanged line")}
                </div>
              ) : (
                line && <Line line={line} index={start} paint={paint} clipped={!unclipped.has(start)} />
              )}
            </div>
          );
        }}
      </Virtualizer>
    </div>
  );
}
