import { CircleOff, FileMinus } from "lucide-react";
import type { Turn } from "../api/generated";
import { Fold } from "../parts/components/Fold";
import { SkippedList } from "../parts/components/PathList";
import { count } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { Remark } from "./Remark";

const NAMED_PATHS = 3;

/**
 * How many turns this one's checkpoint problem is told for. Turns in a row with the same problem, such as those
 * of a terminal session, leave it to the last of them.
 */
export function problemRun(turns: Turn[], index: number): number {
  const problem = turns[index]?.checkpointProblem;
  if (!problem || problem === turns[index + 1]?.checkpointProblem) return 0;
  return index - turns.findLastIndex((turn, place) => place < index && turn.checkpointProblem !== problem);
}

/** What a turn's checkpoint lacks, in one quiet line each. A reason that was just given is folded. */
export function CheckpointNotes({ turn, problemRun }: { turn: Turn; problemRun: number }) {
  const { checkpointProblem: problem, skipped } = turn;
  const lost = !turn.hasCheckpoint && turn.status !== "running";
  const likewise =
    problemRun > 1 ? ` (likewise the ${problemRun > 2 ? count(problemRun - 1, "turn") : "turn"} before)` : "";
  const named = skipped.slice(0, NAMED_PATHS).map(({ path }) => path);
  const names = named.join(", ") + (skipped.length > named.length ? " and more" : "");
  return (
    <>
      {problem &&
        problemRun > 0 &&
        (problem === turn.error ? (
          <Fold
            summary={
              <>
                <CircleOff />
                {lost ? "No checkpoint" : "A checkpoint is missing"}
                {likewise}
              </>
            }
          >
            {sentence(problem)}
          </Fold>
        ) : (
          <Remark icon={CircleOff}>{sentence(`${lost ? "No checkpoint: " : ""}${problem}${likewise}`)}</Remark>
        ))}
      {skipped.length > 0 && (
        <Fold
          summary={
            <>
              <FileMinus />
              <span className="one-line">Not in the checkpoint: {names}</span>
            </>
          }
        >
          <SkippedList skipped={skipped} />
        </Fold>
      )}
    </>
  );
}
