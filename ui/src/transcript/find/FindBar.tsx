import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { IconButton } from "../../parts/components/Button";
import { Input } from "../../parts/components/Fields";
import { Spinner } from "../../parts/components/Spinner";
import { formatNumber } from "../../parts/lib/format";
import styles from "./FindBar.module.css";
import type { Find } from "./useFind";

export function FindBar({ find }: { find: Find }) {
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

  const hasNone = find.total === 0;
  return (
    // biome-ignore lint/a11y/useSemanticElements: WebKit has <search> only from Safari 17
    <div className={styles.bar} role="search" aria-label="Find" onKeyDown={closeOnEscape}>
      {find.isReading ? <Spinner /> : <Search />}
      <Input
        ref={field}
        aria-label="Find in the conversation"
        placeholder="Find in the conversation"
        dir="auto"
        spellCheck={false}
        value={find.query}
        onChange={(event) => find.type(event.target.value)}
        onKeyDown={({ key, shiftKey }) => key === "Enter" && find.step(shiftKey ? -1 : 1)}
      />
      <output>{describeCount(find)}</output>
      <IconButton icon={ChevronUp} label="Older match" repeats disabled={hasNone} onClick={() => find.step(1)} />
      <IconButton icon={ChevronDown} label="Newer match" repeats disabled={hasNone} onClick={() => find.step(-1)} />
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
