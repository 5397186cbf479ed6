import { CircleStop, Play } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import type { ThreadSummary } from "../api/generated";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { count } from "../parts/lib/format";
import { selectThread, useSummary, useThreads } from "../parts/threads/store";
import { workingUnder } from "../parts/threads/tree";
import { resume, useHeldUnder } from "./resume";
import { stopTree } from "./stop";

const MOST_NAMED = 3;

/** What the user should know of the threads above and under this one. */
export function SubThreads({ thread }: { thread: ThreadSummary }) {
  const working = useThreads(useShallow(({ threads }) => workingUnder(thread.id, threads)));
  const held = useHeldUnder(thread.id);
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
      {held.length > 0 && <Held parent={thread} held={held} />}
    </>
  );
}

function Held({ parent, held }: { parent: ThreadSummary; held: ThreadSummary[] }) {
  // If it has held prompts of its own, the button is on its queue.
  const action = !parent.heldPrompts && (
    <Button small icon={Play} onClick={() => resume(parent.id)}>
      Resume
    </Button>
  );
  const titles = held.slice(0, MOST_NAMED).map(({ id, title }, index) => (
    <span key={id}>
      {index > 0 && ", "}“<bdi>{title}</bdi>”
    </span>
  ));
  return (
    <Callout tone="info" actions={action}>
      {count(held.length, "sub-thread")} held until you resume: {titles}
      {held.length > MOST_NAMED && ` and ${held.length - MOST_NAMED} more`}.
    </Callout>
  );
}
