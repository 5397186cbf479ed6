import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { setFolded } from "./folds";
import { StateMark } from "./marks";
import type { Heading } from "./outline";
import styles from "./Sidebar.module.css";

export function FoldButton({ line, tabIndex, children }: { line: Heading; tabIndex: number; children: ReactNode }) {
  return (
    <button
      type="button"
      className={styles.shelf}
      aria-expanded={!line.folded}
      tabIndex={tabIndex}
      onClick={() => setFolded(line.key, !line.folded)}
    >
      <ChevronRight className={styles.chevron} />
      <span className="one-line">{children}</span>
      <StateMark state={line.hidden} under />
    </button>
  );
}
