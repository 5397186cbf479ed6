import type { Trial } from "../../api/generated";
import { formatDuration } from "../lib/format";
import { Tail } from "../output/Tail";
import styles from "./trials.module.css";
import { VERDICTS, VerdictIcon } from "./VerdictIcon";

/** How one run of a command ended, and what it printed. */
export function TrialView({ trial }: { trial: Trial }) {
  const duration = trial.milliseconds < 1000 ? "under 1 s" : formatDuration(trial.milliseconds);
  return (
    <div className={styles.trial}>
      <p>
        <VerdictIcon verdict={trial.verdict} />
        <b>{VERDICTS[trial.verdict]}</b>{" "}
        <span>{[describeEnd(trial), duration, !trial.output && "printed nothing"].filter(Boolean).join(" · ")}</span>
      </p>
      {trial.output && <Tail text={trial.output} withoutLinks />}
    </div>
  );
}

export function describeEnd({ timedOut, exitCode }: Trial): string {
  if (timedOut) return "ended at the time limit";
  return exitCode === null ? "ended by a signal" : `exit code ${exitCode}`;
}
