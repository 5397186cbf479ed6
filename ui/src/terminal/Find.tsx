import type { ISearchOptions, ISearchResultChangeEvent } from "@xterm/addon-search";
import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { IconButton } from "../parts/components/Button";
import { Input } from "../parts/components/Fields";
import { formatNumber } from "../parts/lib/format";
import styles from "./Drawer.module.css";
import type { Session } from "./Session";

/** The addon's own limit. */
const MOST_MATCHES = 1000;
/** Those of the search in the conversation. */
const [MATCH, CURRENT] = ["#ffe58a", "#ff9f38"];
const OPTIONS: ISearchOptions = {
  decorations: {
    matchBackground: MATCH,
    matchOverviewRuler: MATCH,
    activeMatchBackground: CURRENT,
    activeMatchBorder: CURRENT,
    activeMatchColorOverviewRuler: CURRENT,
  },
};

/** Searches from the newest line back. Each change of `asked` takes the focus. */
export function Find({ session, asked, onClose }: { session: Session; asked: number; onClose: () => void }) {
  const { search } = session;
  const field = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState("");
  const [found, setFound] = useState<ISearchResultChangeEvent>();

  useEffect(() => {
    if (asked === 0) return;
    field.current?.select();
    field.current?.focus();
  }, [asked]);
  useEffect(() => {
    const listening = search.onDidChangeResults(setFound);
    return () => {
      listening.dispose();
      search.clearDecorations();
    };
  }, [search]);

  const older = (text = query) => search.findPrevious(text, OPTIONS);
  const newer = () => search.findNext(query, OPTIONS);
  function onKeyDown({ key, shiftKey, target }: KeyboardEvent) {
    if (key === "Escape") onClose();
    if (key === "Enter" && target === field.current) (shiftKey ? newer : older)();
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: WebKit has <search> only from Safari 17
    <div className={styles.find} role="search" aria-label="Terminal" onKeyDown={onKeyDown}>
      <Input
        ref={field}
        aria-label="Find in the terminal"
        placeholder="Find in the terminal"
        spellCheck={false}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          older(target.value);
        }}
      />
      <output>{query && found && describeCount(found)}</output>
      <IconButton icon={ChevronUp} label="Older match" repeats onClick={() => older()} />
      <IconButton icon={ChevronDown} label="Newer match" repeats onClick={newer} />
      <IconButton icon={X} label="Close the search" onClick={onClose} />
    </div>
  );
}

function describeCount({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return "No match";
  if (resultCount >= MOST_MATCHES) return `${formatNumber(resultCount)}+ matches`;
  return resultIndex < 0 ? `${resultCount} found` : `${resultCount - resultIndex} of ${resultCount}`;
}
