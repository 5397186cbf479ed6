import { useCallback, useRef, useState } from "react";

/** In pixels. Not zero, because scroll positions are rounded. */
const AT_END = 2;
/** For someone scrolling down, who could never quite catch an end that keeps moving. */
const NEAR_END = 48;

interface Layout {
  top: number;
  height: number;
  viewWidth: number;
  viewHeight: number;
}

function layoutOf(view: HTMLElement): Layout {
  return { top: view.scrollTop, height: view.scrollHeight, viewWidth: view.clientWidth, viewHeight: view.clientHeight };
}

/** How far up the view can go between two layouts without the user moving it. */
function driftBetween(last: Layout, now: Layout): number {
  // A pane that opens at the side wraps every line anew.
  if (now.viewWidth !== last.viewWidth) return Number.POSITIVE_INFINITY;
  // The list itself moves up when turns prove shorter than it guessed.
  const byTheList = now.height === last.height ? 0 : now.viewHeight + Math.abs(now.height - last.height);
  return byTheList + Math.abs(now.viewHeight - last.viewHeight);
}

/** Keeps a scroller at its end as the content grows, until the user scrolls up. */
export function useFollow(initially: boolean) {
  const scroller = useRef<HTMLElement>(null);
  const follows = useRef(initially);
  const last = useRef<Layout>({ top: 0, height: 0, viewWidth: 0, viewHeight: 0 });
  const [away, setAway] = useState(false);

  const jumpToEnd = useCallback(() => {
    follows.current = true;
    setAway(false);
    const view = scroller.current;
    if (!view) return;
    view.scrollTop = view.scrollHeight;
    last.current = layoutOf(view);
  }, []);

  /** Leaves what is on screen where it is, as when the user unfolds something to read it. */
  const holdStill = useCallback(() => {
    follows.current = false;
  }, []);

  /** To be called after every scroll and every change of size. */
  function judge() {
    const view = scroller.current;
    if (!view) return;
    const now = layoutOf(view);
    const moved = now.top - last.current.top;
    if (now.height - now.top - now.viewHeight <= (moved > 0 ? NEAR_END : AT_END)) follows.current = true;
    else if (moved < -driftBetween(last.current, now)) follows.current = false;
    last.current = now;
    setAway(!follows.current);
  }

  function onResize() {
    judge();
    if (follows.current) jumpToEnd();
  }

  return { scroller, follows, away, jumpToEnd, holdStill, onScroll: judge, onResize };
}
