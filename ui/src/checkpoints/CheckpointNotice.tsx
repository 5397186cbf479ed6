import { useEffect } from "react";
import { useIsConnected } from "../api/computers";
import type { Turn } from "../api/generated";
import { refreshStorage, useFirstCheckpoint, useStorage } from "../parts/checkpoints/store";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { count, formatNumber } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { useElapsed } from "../parts/lib/useElapsed";
import type { Place } from "../parts/threads/place";
import { showSettings } from "../settings/SettingsDialog";
import styles from "./CheckpointNotice.module.css";

/** How the folder's first checkpoint is getting on, or why checkpoints are not being taken. */
export function CheckpointNotice({ place, latestTurn }: { place: Place; latestTurn?: Turn }) {
  const { computer } = place;
  const first = useFirstCheckpoint(place);
  const connected = useIsConnected(computer);
  const warning = useStorage(computer).storage?.warning;
  const missed = latestTurn?.checkpointProblem ? latestTurn.id : undefined;
  // A turn that misses a checkpoint is the first sign of a pause.
  useEffect(() => {
    if (missed) refreshStorage(computer);
  }, [computer, missed]);

  if (!connected) return null;
  if (first?.type === "running") return <Progress done={first.done} total={first.total} />;
  if (first) return <Callout tone="warning">{sentence(first.problem)}</Callout>;
  if (!warning) return null;
  return (
    <Callout
      tone="warning"
      actions={
        <Button small onClick={() => showSettings("checkpoints", computer)}>
          See disk use
        </Button>
      }
    >
      {sentence(warning)}
    </Callout>
  );
}

function Progress({ done, total }: { done: number; total: number | null }) {
  // In a small folder it is over before anyone could read this.
  if (!useElapsed(300)) return null;
  return (
    <label className={styles.progress}>
      Taking the first checkpoint
      <progress value={total ? done / total : undefined} />
      <span>{total === null ? "Counting files…" : `${formatNumber(done)} of ${count(total, "file")}`}</span>
    </label>
  );
}
