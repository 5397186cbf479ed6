import { type RefObject, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Layout } from "./text";

/**
 * Lets a selection reach over rows that are not drawn: the rows at its ends have to stay, and what is copied comes
 * from the text. Each row has its index as `data-row`, and its words in a `<code>`.
 */
export function useSelecting(box: RefObject<HTMLElement | null>, { text, rows }: Layout) {
  const [ends, setEnds] = useState<number[]>([]);
  /** The row that was last clicked or selected from. It outlasts the selection, which a dialog takes away. */
  const pointedRow = useRef<number>(undefined);

  useEffect(() => {
    function rowAround(node: Node | null | undefined): HTMLElement | undefined {
      const row = (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>("[data-row]");
      return row && box.current?.contains(row) ? row : undefined;
    }

    function offsetOf(node: Node, offset: number): number | undefined {
      const element = rowAround(node);
      const [row, code] = [rows[Number(element?.dataset.row)], element?.querySelector("code")];
      if (!row || !code) return undefined;
      const before = new Range();
      before.setStart(code, 0);
      before.setEnd(node, offset);
      return Math.min(row.start + before.toString().length, row.end);
    }

    function keepEnds() {
      const selection = getSelection();
      const nodes = selection?.isCollapsed ? [selection.anchorNode] : [selection?.anchorNode, selection?.focusNode];
      const now = nodes.flatMap((node) => rowAround(node)?.dataset.row ?? []).map(Number);
      pointedRow.current = now[0] ?? pointedRow.current;
      setEnds((old) => (old.join() === now.join() ? old : now));
    }

    function copy(event: ClipboardEvent) {
      const selection = getSelection();
      if (!selection?.rangeCount || selection.isCollapsed) return;
      const range = selection.getRangeAt(0);
      const from = offsetOf(range.startContainer, range.startOffset);
      const to = offsetOf(range.endContainer, range.endOffset);
      if (from === undefined || to === undefined) return;
      event.preventDefault();
      event.clipboardData?.setData(
        "text/plain",
        text.slice(from, from === 0 && to === rows.at(-1)?.end ? undefined : to),
      );
    }

    document.addEventListener("selectionchange", keepEnds);
    document.addEventListener("copy", copy);
    return () => {
      document.removeEventListener("selectionchange", keepEnds);
      document.removeEventListener("copy", copy);
    };
  }, [box, text, rows]);

  function selectAll() {
    const both = [0, rows.length - 1];
    flushSync(() => setEnds(both));
    const [first, last] = both.map((row) => box.current?.querySelector(`[data-row="${row}"] code`));
    if (first && last) getSelection()?.setBaseAndExtent(first, 0, last, last.childNodes.length);
  }

  return { keptRows: [...new Set(ends)].filter((row) => row < rows.length), pointedRow, selectAll };
}
