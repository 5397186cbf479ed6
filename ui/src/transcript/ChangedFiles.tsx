import { FileDiff } from "lucide-react";
import type { Turn } from "../api/generated";
import { useCall } from "../api/useCall";
import { showTurnChanges } from "../changes/store";
import { once } from "../parts/components/once";
import { Counts, countChanges } from "../parts/diff/Counts";
import { folderName } from "../parts/lib/format";
import { useElapsed } from "../parts/lib/useElapsed";
import type { Place } from "../parts/threads/place";
import styles from "./TurnView.module.css";

/** Listing a turn's files reads them all, which is not worth it for a line of names. */
const MOST_FILES_NAMED = 50;
/** A card that only flies past asks for nothing. */
const SETTLE_MS = 150;

/** What a finished turn did to the folder. It is one line whatever comes in, so the transcript holds still. */
export function ChangedFiles({ place, turn }: { place: Place; turn: Turn }) {
  const { before: from, after: to } = turn;
  const between = from && to && from !== to ? { ...place, from, to } : null;
  const settled = useElapsed(SETTLE_MS);
  // A turn has no count if the host stopped just after it, and no paths if an earlier version ran it.
  const needsList = settled && !turn.firstPaths && (turn.changes?.files ?? 0) <= MOST_FILES_NAMED;
  const { result } = useCall("diff/list", needsList ? between : null);
  const changes = turn.changes ?? (result && countChanges(result.files));
  const paths = turn.firstPaths ?? result?.files.slice(0, MOST_FILES_NAMED).map(({ path }) => path);
  if (!between || !changes?.files) return null;
  return (
    <button
      type="button"
      className={styles.changed}
      title={`See the changes of turn ${turn.number}`}
      {...once({ onClick: () => showTurnChanges(turn) })}
    >
      <FileDiff />
      <span className="unseen">See the changes: </span>
      <Counts changes={changes} />
      <code className="one-line">{paths?.map((path) => folderName(path)).join("  ")}</code>
    </button>
  );
}
