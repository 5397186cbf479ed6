import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Verdict } from "../api/generated";
import { Spinner } from "../parts/components/Spinner";
import { VERDICTS, VerdictIcon } from "../parts/trials/VerdictIcon";
import styles from "./Mark.module.css";

/** What a bisect knows of the files after a row of the Time Machine. */
export interface Mark {
  /** Null while nothing is. */
  verdict: Verdict | null;
  /** False if the verdict only follows from other runs. */
  tried: boolean;
  trying: boolean;
  /** Whether the change that broke the command lies in the row. */
  blame?: "broke it" | "may have broken it";
}

/** A run's verdict has a ring around it, and one that only follows from other runs has none. */
export function MarkView({ mark }: { mark?: Mark }) {
  if (mark?.trying) return labelled("Being tried", <Spinner />);
  if (!mark?.verdict) return <span className={styles.mark} />;
  const { verdict, tried } = mark;
  if (tried || verdict === "skipped") return labelled(VERDICTS[verdict], <VerdictIcon verdict={verdict} />);
  return verdict === "passes"
    ? labelled("Not tried, taken to pass", <Check className={styles.passes} />)
    : labelled("Not tried, taken to fail", <X className={styles.fails} />);
}

function labelled(words: string, icon: ReactNode) {
  return (
    <span className={styles.mark} role="img" aria-label={words} title={words}>
      {icon}
    </span>
  );
}
