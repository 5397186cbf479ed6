import { CircleOff, FileMinus } from "lucide-react";
import type { Turn } from "../api/generated";
import { SkippedList } from "../checkpoints/PathList";
import { Fold } from "../components/Fold";
import { Remark } from "./Remark";

const NAMED_PATHS = 3;

/** What a turn's checkpoint lacks, in one quiet line each. A reason that was just given is folded. */
export function CheckpointNotes({ turn, previous, latest }: { turn: Turn; previous?: Turn; latest: boolean }) {
  const { checkpointProblem: problem, skipped } = turn;
  const lost = !turn.hasCheckpoint && turn.status !== "running";
  const saidAlready = problem === turn.error || (problem === previous?.checkpointProblem && !latest);
  const named = skipped.slice(0, NAMED_PATHS).map(({ path }) => path);
  const names = named.join(", ") + (skipped.length > named.length ? " and more" : "");
  return (
    <>
      {problem &&
        (saidAlready ? (
          <Fold
            summary={
              <>
                <CircleOff />
                {lost ? "No checkpoint" : "A checkpoint is missing"}
              </>
            }
          >
            {problem}
          </Fold>
        ) : (
          <Remark icon={CircleOff}>{lost ? `No checkpoint: ${problem}` : problem}</Remark>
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
