import { type ReactNode, useState } from "react";
import type { SkippedPath } from "../../api/generated";
import { formatNumber } from "../lib/format";
import { spellOutPath } from "../lib/invisible";
import { Button } from "./Button";
import styles from "./PathList.module.css";

const PAGE = 100;

export interface PathRow {
  path: string;
  /** A tick. */
  before?: ReactNode;
  detail?: ReactNode;
  /** Shows the file's diff. */
  onOpen?: () => void;
}

/** Any number of paths, drawn a page at a time. */
export function PathList({ rows }: { rows: PathRow[] }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <ul className={styles.list}>
      {rows.slice(0, shown).map(({ path, before, detail, onOpen }, index) => (
        // Not by path: two names that are not Unicode can read alike.
        <li key={index}>
          {before}
          {onOpen ? (
            <button type="button" className={styles.open} title="See the diff" onClick={onOpen}>
              <code>{spellOutPath(path)}</code>
            </button>
          ) : (
            <code>{spellOutPath(path)}</code>
          )}
          <span>{detail}</span>
        </li>
      ))}
      {rows.length > shown && (
        <li>
          <Button small onClick={() => setShown(shown + 5 * PAGE)}>
            Show more ({formatNumber(rows.length - shown)} left)
          </Button>
        </li>
      )}
    </ul>
  );
}

export function SkippedList({ skipped }: { skipped: SkippedPath[] }) {
  return <PathList rows={skipped.map(({ path, reason }) => ({ path, detail: reason }))} />;
}
