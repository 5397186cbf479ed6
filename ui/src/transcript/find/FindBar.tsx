import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { IconButton } from "../../parts/components/Button";
import { Input } from "../../parts/components/Fields";
import { Spinner } from "../../parts/components/Spinner";
import { formatNumber } from "../../parts/lib/format";
import styles from "./FindBar.module.css";

interface Find {
  /** The field takes the focus whenever this changes. */
  asked: number;
  query: string;
  pattern?: RegExp;
  place: number;
  total: number;
  isCapped: boolean;
  isReading?: boolean;
  error?: unknown;
  type: (typed: string) => void;
  step: (by: 1 | -1) => void;
  close: () => void;
}

interface Props {
  find: Find;
  words: { field: string; up: string; down: string };
  /** Where a step of 1 goes, as Enter does. */
  forward: "up" | "down";
}

export function FindBar({ find, words, forward }: Props) {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (find.asked === 0) return;
    field.current?.focus();
    field.current?.select();
  }, [find.asked]);

  function closeOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    find.close();
  }

  const go = (way: Props["forward"]) => find.step(way === forward ? 1 : -1);
  const hasNone = find.total === 0;
  return (
    // biome-ignore lint/a11y/useSemanticElements: WebKit has <search> only from Safari 17
    <div className={styles.bar} role="search" aria-label={words.field} onKeyDown={closeOnEscape}>
      {find.isReading ? <Spinner /> : <Search />}
      <Input
        ref={field}
        aria-label={words.field}
        placeholder={words.field}
        dir="auto"
        spellCheck={false}
        value={find.query}
        onChange={(event) => find.type(event.target.value)}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && find.step(shiftKey ? -1 : 1)}
      />
      <output>{describeCount(find)}</output>
      <IconButton icon={ChevronUp} label={words.up} repeats disabled={hasNone} onClick={() => go("up")} />
      <IconButton icon={ChevronDown} label={words.down} repeats disabled={hasNone} onClick={() => go("down")} />
      <IconButton icon={X} label="Close the search" onClick={find.close} />
    </div>
  );
}

function describeCount({ pattern, place, total, isCapped, isReading, error }: Find): string {
  if (!pattern) return "";
  const isPartial = isCapped || isReading || error;
  if (total === 0) return isPartial ? "None so far" : "No match";
  return `${formatNumber(place + 1)} of ${formatNumber(total)}${isPartial ? "+" : ""}`;
}
