import { Eraser } from "lucide-react";
import type { ThreadSummary } from "../api/generated";
import { useFolderCall } from "../api/useFolderCall";
import { Button } from "../parts/components/Button";
import { Counts, countChanges } from "../parts/diff/Counts";
import { placeOfThread } from "../parts/threads/place";
import { DISCARD, showRestore } from "./RestoreDialog";

/** Shown while the folder differs from `checkpoint`, which is the latest reply's. */
export function DiscardChip({ thread, checkpoint }: { thread: ThreadSummary; checkpoint: string }) {
  const { result } = useFolderCall(thread.folder, "diff/list", { ...placeOfThread(thread), from: checkpoint });
  if (!result?.files.length) return null;
  return (
    <>
      <Button small icon={Eraser} onClick={() => showRestore(thread)}>
        {DISCARD}
      </Button>
      <small>
        <Counts changes={countChanges(result.files)} />
      </small>
    </>
  );
}
