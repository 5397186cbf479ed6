import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { create } from "zustand";
import { call } from "../../api/calls";
import type { RequestAnswerParams, RequestId, ThreadId } from "../../api/generated";
import { computerOf } from "../../api/threadIds";
import { useAction } from "../../api/useAction";
import { useReconnect } from "../../api/useNotification";
import { useKept } from "../../parts/drafts/kept";
import { focusComposer } from "../../parts/lib/focus";
import { spendEnter } from "../../parts/overlays/heldEnter";

/** Longer than the gap in a double click, and shorter than it takes to read a request. */
const UNREAD_MS = 600;

/** How many requests have left the screen. Each time, another may have moved to where the pointer is. */
const useDepartures = create(() => 0);

export function keyOfRequest(threadId: ThreadId, requestId: RequestId | null): string {
  return `${threadId} request ${requestId}`;
}

/** A request that waits: what the user has entered so far, and the way to answer it. */
export function useRequest<Entered>(threadId: ThreadId, requestId: RequestId | null, nothing: Entered) {
  const computer = computerOf(threadId);
  const [entered, enter, forget] = useKept(keyOfRequest(threadId, requestId), nothing);
  const { run, error, clearError } = useAction();
  useReconnect(computer, clearError);

  const departures = useDepartures();
  const [steadySince, setSteadySince] = useState<number>();
  const isUnread = steadySince !== departures;
  useEffect(() => {
    const timer = setTimeout(setSteadySince, UNREAD_MS, departures);
    return () => clearTimeout(timer);
  }, [departures]);

  const card = useRef<HTMLElement>(null);
  const isAnswered = useRef(false);
  useLayoutEffect(() => {
    const element = card.current;
    return () => {
      useDepartures.setState((count) => count + 1);
      if (isAnswered.current || element?.contains(document.activeElement)) queueMicrotask(passFocusOn);
    };
  }, []);

  function answer(given: Omit<RequestAnswerParams, "requestId">) {
    if (!requestId || isUnread) return;
    isAnswered.current = true;
    spendEnter();
    run(() => call("request/answer", { computer, requestId, ...given }).then(forget));
  }

  return {
    entered,
    enter,
    answer,
    isUnread,
    // Another window answered first, or the turn ended. Either way the request is about to close.
    error: error?.data.code === "notFound" ? undefined : error,
    cardProps: { ref: card, tabIndex: -1, "data-request": true, "aria-live": "polite" as const },
  };
}

/** To the next request as a whole, where Enter answers nothing. Focus that the user has moved elsewhere stays. */
function passFocusOn() {
  if (document.activeElement && document.activeElement !== document.body) return;
  const next = document.querySelector<HTMLElement>("[data-request]");
  if (next) next.focus();
  else focusComposer();
}
