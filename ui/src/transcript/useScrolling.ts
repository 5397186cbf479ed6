import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { VirtualizerHandle } from "virtua";
import { toApiError, unlessLinkError } from "../api/errors";
import type { Thread } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { useReconnect } from "../api/useNotification";
import { sentence } from "../parts/lib/sentence";
import { showToast } from "../parts/overlays/toast";
import { uncoverTurns } from "../parts/panes/cover";
import { type Reveal, useReveal } from "../parts/threads/revealCall";
import type { Paging } from "../parts/threads/useThread";
import { showCutTurn } from "./CutTurnDialog";
import { keepPlace, type Place, placeIn } from "./places";
import { useFollow } from "./useFollow";

/** In pixels from the top. Nearer than this, older turns are read. */
const NEAR_TOP = 600;
/** Long enough for the list to have measured its turns and found its place. */
const SETTLE_MS = 200;

/** Where the transcript is scrolled to: its end, the place where it was left, or a turn that was asked for. */
export function useScrolling({ id, turns, hasOlderTurns }: Thread, jumps: number, { loadOlder, loadBackTo }: Paging) {
  const list = useRef<VirtualizerHandle>(null);
  const [target, setTarget] = useState<(Place & { asked?: Reveal }) | undefined>(() => placeIn(id));
  const [revealed, setRevealed] = useState<Reveal>();
  const follow = useFollow(!target);
  const paging = useAction();
  useReconnect(computerOf(id), paging.clearError);

  // Older turns come in above, and must not push the one being read out of view.
  const first = turns[0]?.number ?? 0;
  const drawnFirst = useRef(first);
  const shift = first < drawnFirst.current && turns.length > drawnFirst.current - first;
  useLayoutEffect(() => {
    drawnFirst.current = first;
  });

  function jumpToEnd() {
    setTarget(undefined);
    follow.jumpToEnd();
    keepPlace(id, undefined);
  }

  const jumped = useRef(jumps);
  useLayoutEffect(() => {
    if (jumped.current !== jumps) jumpToEnd();
    jumped.current = jumps;
  });

  const asked = useReveal(({ asked }) => (asked?.threadId === id ? asked : undefined));
  useLayoutEffect(() => {
    if (!asked) return;
    useReveal.setState({}, true);
    uncoverTurns();
    setTarget({ turnId: asked.turnId, offset: 0, asked });
  }, [asked]);

  const targetIndex = target ? turns.findIndex((turn) => turn.id === target.turnId) : -1;
  const giveUp = useEffectEvent((problem?: string) => {
    if (target?.asked?.callIndex !== undefined && !problem) showCutTurn(target.asked);
    else if (target?.asked)
      showToast({ text: problem ?? "That turn has left the conversation. The Time Machine still has it." });
    jumpToEnd();
  });
  useLayoutEffect(() => {
    if (!target) return;
    if (targetIndex >= 0) {
      follow.holdStill();
      // A call is scrolled to once it is drawn, and the list would keep pulling back to the top of its turn.
      if (typeof target.asked?.callIndex !== "number")
        list.current?.scrollToIndex(targetIndex, { offset: target.offset });
      setRevealed(target.asked);
      return setTarget(undefined);
    }
    let wanted = true;
    loadBackTo(target.turnId, target.number).then(
      (found) => wanted && !found && giveUp(),
      (thrown) => wanted && giveUp(sentence(toApiError(thrown).message)),
    );
    return () => {
      wanted = false;
    };
  }, [target, targetIndex, follow.holdStill, loadBackTo]);

  function loadIfNearTop() {
    const { scrollOffset = 0, viewportSize = 0 } = list.current ?? {};
    if (hasOlderTurns && !target && !paging.error && viewportSize > 0 && scrollOffset < NEAR_TOP) paging.run(loadOlder);
  }

  function rememberPlace() {
    if (!list.current || target) return;
    const { scrollOffset, findItemIndex, getItemOffset } = list.current;
    const index = findItemIndex(scrollOffset);
    const turnId = follow.follows.current ? undefined : turns[index]?.id;
    keepPlace(
      id,
      turnId ? { turnId, number: turns[index]?.number, offset: scrollOffset - getItemOffset(index) } : undefined,
    );
  }

  // A rewind can leave too few turns to scroll at all.
  const settle = useEffectEvent(() => (follow.scroller.current?.scrollTop ?? 0) < NEAR_TOP && loadIfNearTop());
  useEffect(() => {
    const timer = setTimeout(settle, SETTLE_MS, first);
    return () => clearTimeout(timer);
  }, [first]);

  return {
    scroller: follow.scroller,
    away: follow.away,
    holdStill: follow.holdStill,
    jumpToEnd,
    /** The place that was last asked for. */
    revealed,
    paging: { ...paging, error: unlessLinkError(paging.error), retry: () => paging.run(loadOlder) },
    listProps: {
      ref: list,
      shift,
      onResize: follow.onResize,
      onScroll() {
        follow.onScroll();
        loadIfNearTop();
      },
      onScrollEnd: rememberPlace,
    },
  };
}
