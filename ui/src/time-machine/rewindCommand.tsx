// `/rewind`, which waits for a running turn to end.

import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import { call } from "../api/calls";
import type { ThreadId, ThreadSummary, TurnId } from "../api/generated";
import { useNotification } from "../api/useNotification";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { attempt } from "../parts/refusals/attempt";
import { findTurn } from "../parts/threads/findTurn";
import { useIsCurrent } from "../parts/threads/store";
import { showRewind, showRewindOnceFound } from "../rewind/RewindDialog";
import { showTimeMachine } from "./TimeMachine";

const USAGE = "Usage: /rewind or /rewind list opens the Time Machine, and /rewind 3 goes back to just before turn 3.";

interface Request {
  typed: string;
  /** Absent: the list. */
  turnId?: TurnId;
}

const useWaiting = create<Record<ThreadId, Request | undefined>>(() => ({}));

export async function rewindCommand(thread: ThreadSummary, argument: string) {
  if (/^\d+$/.test(argument) && !thread.working) {
    const finding = findTurn(thread.id, argument, USAGE).then((turn) => ({ ...turn, prompt: turn.preview }));
    return showRewindOnceFound(thread.id, finding, true);
  }
  const turn = ["", "list"].includes(argument) ? undefined : await findTurn(thread.id, argument, USAGE);
  const request = { typed: `/rewind ${argument}`.trim(), turnId: turn?.id };
  if (!thread.working) return open(thread, request);
  await call("queue/hold", { threadId: thread.id });
  useWaiting.setState({ [thread.id]: request });
}

function open(thread: ThreadSummary, { turnId }: Request) {
  if (turnId) showRewind(thread, turnId, { before: true });
  else showTimeMachine(thread);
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

  // Each prompt that is sent meanwhile lifts the hold. If this fails, the thread is gone.
  useNotification(({ method, params }) => {
    if (method !== "thread/changed" || params.threadId !== threadId || !useWaiting.getState()[threadId]) return;
    call("queue/hold", { threadId }).catch(console.warn);
  });

  function cancel() {
    forget();
    attempt("Could not resume the queue", () => call("queue/resume", { threadId }));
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
