import { CircleStop } from "lucide-react";
import { useState } from "react";
import { call } from "../../api/calls";
import type { ThreadId } from "../../api/generated";
import { Button } from "../components/Button";
import { useSummary } from "../threads/store";
import { attempt } from "./attempt";

/** Ends a call on the thread that a git hook may hold up. Absent while a turn runs, which it would stop instead. */
export function StopCall({ threadId, small }: { threadId: ThreadId; small?: boolean }) {
  const thread = useSummary(threadId);
  const [stopping, setStopping] = useState(false);
  if (!thread || thread.working) return null;

  async function stop() {
    if (stopping) return;
    setStopping(true);
    await attempt("Could not stop it", () => call("turn/stop", { threadId }));
    setStopping(false);
  }
  return (
    <Button
      small={small}
      icon={CircleStop}
      busy={stopping}
      title="Also ends this thread's background work, and holds its queue"
      onClick={stop}
    >
      Stop
    </Button>
  );
}
