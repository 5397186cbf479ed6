import { CircleStop } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import type { ThreadSummary } from "../api/generated";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { count } from "../parts/lib/format";
import { selectThread, useSummary, useThreads } from "../parts/threads/store";
import { workingUnder } from "../parts/threads/tree";
import { stopTree } from "./stop";

/** What the user should know of the threads above and under this one. */
export function SubThreads({ thread }: { thread: ThreadSummary }) {
  const working = useThreads(useShallow(({ threads }) => workingUnder(thread.id, threads)));
  const parent = useSummary(thread.parentId);
  const asking = working.find(({ status }) => status === "waiting");
  const actions = (
    <>
      {asking && (
        <Button small onClick={() => selectThread(asking.id)}>
          Open it
        </Button>
      )}
      <Button small icon={CircleStop} onClick={() => stopTree(thread.id)}>
        Stop the whole tree
      </Button>
    </>
  );
  return (
    <>
      {thread.tie === "cut" && (
        <Callout tone="info">
          The turn of “<bdi>{parent?.title}</bdi>” that started this thread was cut, so its replies no longer go there.
        </Callout>
      )}
      {working.length > 0 && (
        <Callout tone={asking ? "warning" : "info"} actions={actions}>
          {count(working.length, "sub-thread")} at work.{" "}
          {asking && (
            <>
              “<bdi>{asking.title}</bdi>” is waiting for you.
            </>
          )}
        </Callout>
      )}
    </>
  );
}
