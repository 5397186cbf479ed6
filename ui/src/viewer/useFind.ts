import { useMemo, useState } from "react";
import { MOST_MATCHES, patternOf } from "../transcript/find/search";
import { firstWhere } from "./text";

/** In characters, from the start of the text. */
export interface Span {
  start: number;
  end: number;
}

/** A search of a file's text. It begins at what `readingAt` gives, so that typing does not lose the place. */
export function useFind(text: string, readingAt: () => number, onClose: () => void) {
  /** How often it was asked for since it was last closed. */
  const [asked, setAsked] = useState(0);
  const [query, setQuery] = useState("");
  // A new one with each move. A change of the file is no move, so it scrolls nothing.
  const [move, setMove] = useState({ from: 0 });

  const isOpen = asked > 0;
  const pattern = useMemo(() => (isOpen ? patternOf(query) : undefined), [isOpen, query]);
  const matches = useMemo(() => (pattern ? search(text, pattern) : []), [text, pattern]);
  const place = firstWhere(matches, ({ start }) => start >= move.from) % (matches.length || 1);

  return {
    asked,
    query,
    pattern,
    matches,
    move,
    place,
    total: matches.length,
    isCapped: matches.length === MOST_MATCHES,
    open() {
      if (!isOpen) setMove({ from: readingAt() });
      setAsked(asked + 1);
    },
    type(typed: string) {
      setQuery(typed);
      setMove({ ...move });
    },
    /** It goes round at either end. */
    step(by: 1 | -1) {
      setMove({ from: matches.at((place + by) % matches.length)?.start ?? move.from });
    },
    close() {
      setAsked(0);
      onClose();
    },
  };
}

export type Find = ReturnType<typeof useFind>;

function search(text: string, pattern: RegExp): Span[] {
  const matches: Span[] = [];
  for (const { index, 0: words } of text.matchAll(pattern)) {
    if (matches.push({ start: index, end: index + words.length }) === MOST_MATCHES) break;
  }
  return matches;
}
