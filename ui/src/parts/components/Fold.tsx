import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import styles from "./Fold.module.css";

interface Props {
  summary: ReactNode;
  /** It opens whenever this becomes something new, such as a match inside it. */
  reveal?: unknown;
  children: ReactNode;
}

/** One quiet line that opens. What is inside costs nothing until then. */
export function Fold({ summary, reveal, children }: Props) {
  const [open, setOpen] = useState(false);
  const [revealed, setRevealed] = useState<unknown>();
  if (reveal && reveal !== revealed) {
    setRevealed(reveal);
    setOpen(true);
  }
  return (
    <details className={styles.fold} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {summary}
        <ChevronRight className={styles.chevron} />
      </summary>
      {open && <div className={styles.inside}>{children}</div>}
    </details>
  );
}
