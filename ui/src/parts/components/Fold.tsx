import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import styles from "./Fold.module.css";

/** One quiet line that opens. What is inside costs nothing until then. */
export function Fold({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details className={styles.fold} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {summary}
        <ChevronRight className={styles.chevron} />
      </summary>
      {open && <div className={styles.inside}>{children}</div>}
    </details>
  );
}
