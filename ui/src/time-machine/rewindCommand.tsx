// `/rewind`, which waits for a running turn to end.

import { useEffect, useEffectEvent } from "react";
import { call } from "../api/calls";
import type { ThreadId, ThreadSummary } from "../api/generated";
import { useNotification } from "../api/useNotification";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { type WaitingRewind as Request, useWaiting } from "../parts/drafts/waiting";
import { attempt } from "../parts/refusals/attempt";
import { findTurn } from "../parts/threads/findTurn";
import { useIsCurrent } from "../parts/threads/store";
import { showRewind, showRewindOnceFound } from "../rewind/RewindDialog";
import { showTimeMachine } from "./TimeMachine";

const USAGE = "Usage: /rewind or /rewind list opens the Time Machine, and /rewind 3 goes back to just before turn 3.";

export async function rewindCommand(thread: ThreadSummary, argument: string) {
  if (/^\d+$/.test(argument) && !thread.working) {
    const finding = findTurn(thread.id, argument, USAGE).then(({ id }) => id);
    return showRewindOnceFound(thread.id, finding, "goBack");
  }
  const turn = ["", "list"].includes(argument) ? undefined : await findTurn(thread.id, argument, USAGE);
  const request = { typed: `/rewind ${argument}`.trim(), turnId: turn?.id };
  if (!thread.working) return open(thread, request);
  const wasHeld = useWaiting.getState()[thread.id]?.wasHeld ?? thread.heldPrompts > 0;
  await call("queue/hold", { threadId: thread.id });
  useWaiting.setState({ [thread.id]: { ...request, wasHeld } });
}

function open(thread: ThreadSummary, { turnId }: Request) {
  if (turnId) showRewind(thread, turnId, "goBack");
  else showTimeMachine(thread);
}

async function release(threadId: ThreadId) {
  const { queue } = await call("thread/read", { threadId, limit: 1 });
  // Resuming would also let a prompt that is open for editing run with its old text.
  if (!queue.some(({ waitsFor }) => waitsFor === "edit")) await call("queue/resume", { threadId });
}

/** Opens what `/rewind` asked for once the thread is at rest and in view. */
export function WaitingRewind({ thread }: { thread: ThreadSummary }) {
  const threadId = thread.id;
  // While the link is down, the turn is not known to have ended.
  const working = !useIsCurrent(threadId) || thread.working;
  const request = useWaiting((all) => all[threadId]);
  const forget = () => useWaiting.setState({ [threadId]: undefined });

  const openIfWaiting = useEffectEvent(() => {
    const waiting = useWaiting.getState()[threadId];
    forget();
    if (waiting) open(thread, waiting);
  });
  useEffect(() => {
    if (request && !working) openIfWaiting();
  }, [request, working]);

  // A prompt from another program lifts the hold, as does Resume. If this fails, the thread is gone.
  useNotification(({ method, params }) => {
    if (method !== "thread/changed" || params.threadId !== threadId || !useWaiting.getState()[threadId]) return;
    call("queue/hold", { threadId }).catch(console.warn);
  });

  function cancel() {
    forget();
    if (!request?.wasHeld) attempt("Could not resume the queue", () => release(threadId));
  }

  if (!request || !working) return null;
  return (
    <Callout
      tone="info"
      actions={
        <Button small onClick={cancel}>
          Cancel
        </Button>
      }
    >
      <code>{request.typed}</code> opens when this turn ends, before any queued prompt starts.
    </Callout>
  );
}
