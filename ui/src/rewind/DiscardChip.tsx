import { Eraser } from "lucide-react";
import type { ThreadSummary } from "../api/generated";
import { useFolderCall } from "../api/useFolderCall";
import { Button } from "../parts/components/Button";
import { Counts, countChanges } from "../parts/diff/Counts";
import { placeOfThread } from "../parts/threads/place";
import styles from "./Effects.module.css";
import { DISCARD, showRestore } from "./RestoreDialog";

/** Shown while the folder differs from `checkpoint`, which is the latest reply's. */
export function DiscardChip({ thread, checkpoint }: { thread: ThreadSummary; checkpoint: string }) {
  const { result } = useFolderCall(thread.folder, "diff/list", { ...placeOfThread(thread), from: checkpoint });
  if (!result?.files.length) return null;
  return (
    <span className={styles.chip}>
      <Button small icon={Eraser} onClick={() => showRestore(thread)}>
        {DISCARD}
      </Button>
      <small className="one-line">
        <Counts changes={countChanges(result.files)} />
      </small>
    </span>
  );
}
