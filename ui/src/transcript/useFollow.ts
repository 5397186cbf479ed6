import { useCallback, useRef, useState } from "react";

/** In pixels. Not zero, because scroll positions are rounded. */
const AT_END = 2;
/** For someone scrolling down, who could never quite catch an end that keeps moving. */
const NEAR_END = 48;

/** A pane that opens or closes can scroll the view too, which is not the user moving up. */
function roomOf({ clientWidth, clientHeight }: HTMLElement): string {
  return `${clientWidth} ${clientHeight}`;
}

/** Keeps a scroller at its end as the content grows, until the user scrolls up. */
export function useFollow(initially: boolean) {
  const scroller = useRef<HTMLElement>(null);
  const follows = useRef(initially);
  const last = useRef({ top: 0, height: 0, room: "" });
  const [away, setAway] = useState(false);

  const jumpToEnd = useCallback(() => {
    follows.current = true;
    setAway(false);
    const view = scroller.current;
    if (!view) return;
    view.scrollTop = view.scrollHeight;
    last.current = { top: view.scrollTop, height: view.scrollHeight, room: roomOf(view) };
  }, []);

  /** Leaves what is on screen where it is, as when the user unfolds something to read it. */
  const holdStill = useCallback(() => {
    follows.current = false;
  }, []);

  /** To be called after every scroll and every change of size. */
  function judge() {
    const view = scroller.current;
    if (!view) return;
    const { scrollTop: top, scrollHeight: height } = view;
    const moved = top - last.current.top;
    // Growth leaves the end behind too, and the list itself moves up when turns prove shorter than it guessed.
    const movedUp =
      moved < 0 &&
      roomOf(view) === last.current.room &&
      (height === last.current.height || moved < -view.clientHeight - Math.abs(height - last.current.height));
    if (height - top - view.clientHeight <= (moved > 0 ? NEAR_END : AT_END)) follows.current = true;
    else if (movedUp) follows.current = false;
    last.current = { top, height, room: roomOf(view) };
    setAway(!follows.current);
  }

  function onResize() {
    judge();
    if (follows.current) jumpToEnd();
  }

  return { scroller, follows, away, jumpToEnd, holdStill, onScroll: judge, onResize };
}
