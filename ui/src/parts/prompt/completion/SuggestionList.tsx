import styles from "./SuggestionList.module.css";
import type { Suggestion, Suggestions } from "./suggestions";

interface Props {
  /** An option's id is this and its index, joined by a hyphen. */
  id: string;
  list: Suggestions;
  active: number;
  onPick: (suggestion: Suggestion) => void;
}

export function SuggestionList({ id, list: { label, items, status }, active, onPick }: Props) {
  return (
    <div className={styles.popup}>
      {/* The field keeps the focus, so a press must not take it. */}
      <div id={id} role="listbox" aria-label={label} onMouseDown={(event) => event.preventDefault()}>
        {items.map((item, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the field handles the keys
          <div
            key={item.word}
            id={`${id}-${index}`}
            ref={index === active ? reveal : undefined}
            className={styles.option}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => onPick(item)}
          >
            <span className="one-line">{item.label}</span> <span className="one-line">{item.detail}</span>
          </div>
        ))}
      </div>
      {status && <p role="status">{status}</p>}
    </div>
  );
}

function reveal(option: HTMLElement | null) {
  option?.scrollIntoView({ block: "nearest" });
}
