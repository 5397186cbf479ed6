import { CircleCheck, CircleSlash, CircleX } from "lucide-react";
import type { Verdict } from "../../api/generated";
import styles from "./trials.module.css";

export const VERDICTS: Record<Verdict, string> = { passes: "Passed", fails: "Failed", skipped: "Skipped" };
const ICONS = { passes: CircleCheck, fails: CircleX, skipped: CircleSlash };

/** Each verdict has a shape as well as a colour. */
export function VerdictIcon({ verdict }: { verdict: Verdict }) {
  const Icon = ICONS[verdict];
  return <Icon className={styles.verdict} data-verdict={verdict} />;
}
