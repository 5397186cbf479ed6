import { useId } from "react";
import type { Pick } from "../api/generated";
import { PathList } from "../parts/components/PathList";
import { attempt } from "../parts/refusals/attempt";
import { type Direction, showPlanDiff } from "./directions";
import styles from "./Effects.module.css";
import { type Selection, withPick } from "./selection";
import type { Planning } from "./usePlan";

const PICKS: Pick[] = ["keep", "take"];

/** The chooser for files where a change collides with other edits. Nothing is picked for the user. */
export function Collisions({
  selection,
  planning,
  direction,
}: {
  selection: Selection;
  planning: Planning;
  direction: Direction;
}) {
  const id = useId();
  const row = (path: string, index: number) => ({
    path,
    onOpen: () =>
      attempt("Could not compare the file", async () => {
        const span = await planning.spanIfTaken(path);
        if (span)
          showPlanDiff(
            planning.computer,
            { ...direction, heading: `With “${direction.picks.take}”: ${direction.heading.toLowerCase()}` },
            span,
            path,
          );
      }),
    detail: (
      <span className={styles.picks} role="radiogroup" aria-label={path}>
        {PICKS.map((pick) => (
          <label key={pick}>
            <input
              type="radio"
              name={`${id}-${index}`}
              checked={selection.picks.get(path) === pick}
              onChange={() => planning.select(withPick(selection, path, pick))}
            />
            {direction.picks[pick]}
          </label>
        ))}
      </span>
    ),
  });
  return (
    <>
      <PathList rows={selection.collisions.map(row)} />
      <p className={styles.limits}>
        “{direction.picks.take}” replaces the whole file, and with it the other edits.
        {direction.keeping && ` “${direction.picks.keep}” ${direction.keeping}`}
      </p>
    </>
  );
}
