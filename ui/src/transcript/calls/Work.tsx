import { TriangleAlert, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Fold } from "../../parts/components/Fold";
import { capitalize } from "../../parts/lib/format";
import { useFoundInItems } from "../found";
import type { Step } from "../steps/rows";
import { tally } from "../steps/tally";
import styles from "./calls.module.css";

interface Props {
  steps: Step[];
  /** How long the turn took, if these are all of its calls. */
  took?: string;
  children: ReactNode;
}

/** Finished calls, as one line that opens. */
export function Work({ steps, took, children }: Props) {
  const found = useFoundInItems(steps.map(({ item }) => item.index));
  const { done, problems } = tally(steps);
  const line = (
    <>
      {problems.length > 0 ? <TriangleAlert className={styles.problem} /> : <Wrench />}
      <span className={styles.tally}>
        {capitalize(done.join(", "))}
        {done.length > 0 && problems.length > 0 && ", "}
        {problems.length > 0 && <b className={styles.problem}>{problems.join(", ")}</b>}
        {took && <span title={`The whole turn took ${took}`}>, {took}</span>}
      </span>
    </>
  );
  return (
    <Fold summary={line} reveal={found}>
      {children}
    </Fold>
  );
}
