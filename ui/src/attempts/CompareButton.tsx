import { Columns3 } from "lucide-react";
import type { ThreadSummary } from "../api/generated";
import { Button } from "../parts/components/Button";
import { hasOtherAttempts } from "../parts/threads/attempts";
import { useThreads } from "../parts/threads/store";
import { showCompare } from "./CompareDialog";

/** For the header of a thread, if it is one of several attempts. */
export function CompareButton({ thread }: { thread: ThreadSummary }) {
  const isOneOfSeveral = useThreads(({ threads }) => hasOtherAttempts(thread, threads));
  return (
    isOneOfSeveral && (
      <Button look="link" small icon={Columns3} title="Compare the attempts" onClick={() => showCompare(thread)}>
        Compare
      </Button>
    )
  );
}
