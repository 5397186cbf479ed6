import { useEffect, useMemo, useState } from "react";
import { colourLines, type Highlighter, type Token } from "./colours";
import type { DiffLine } from "./lines";
import { markWords, type Range } from "./words";

export interface Piece extends Token {
  marked: boolean;
}

/** Gives the line at an index in pieces that each have one look. */
export type Paint = (index: number) => Piece[];

let loaded: Highlighter | undefined;

/** The lines are drawn plain first, and get their colours once the grammars are there. */
export function usePaint(lines: DiffLine[], path: string): Paint {
  const [highlighter, setHighlighter] = useState(loaded);
  useEffect(() => {
    import("../markdown/grammars").then(({ lowlight }) => {
      loaded = lowlight;
      setHighlighter(lowlight);
    }, console.warn);
  }, []);
  const marks = useMemo(() => markWords(lines), [lines]);
  return useMemo(() => {
    const colours = highlighter && colourLines(lines, path, highlighter);
    return (index) => cut(colours?.(index) ?? [{ text: lines[index]?.text ?? "" }], marks(index));
  }, [lines, path, highlighter, marks]);
}

function cut(tokens: Token[], marks: Range[]): Piece[] {
  const edges = marks.flat();
  const pieces: Piece[] = [];
  let [column, passed] = [0, 0];
  for (const token of tokens) {
    for (let rest = token.text; rest; ) {
      while ((edges[passed] ?? Infinity) <= column) passed++;
      const text = rest.slice(0, (edges[passed] ?? Infinity) - column);
      pieces.push({ ...token, text, marked: passed % 2 === 1 });
      rest = rest.slice(text.length);
      column += text.length;
    }
  }
  return pieces;
}
