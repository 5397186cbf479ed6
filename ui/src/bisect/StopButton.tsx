import { useIsConnected } from "../api/computers";
import type { ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Button } from "../parts/components/Button";
import { stopBisect } from "./store";

export function StopButton({ threadId }: { threadId: ThreadId }) {
  const isConnected = useIsConnected(computerOf(threadId));
  return (
    <Button small aria-label="Stop the search" disabled={!isConnected} onClick={() => stopBisect(threadId)}>
      Stop
    </Button>
  );
}
