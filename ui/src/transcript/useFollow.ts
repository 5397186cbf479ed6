import { useCallback, useLayoutEffect, useRef, useState } from "react";

/** In pixels. Not zero, because scroll positions are rounded. */
const AT_END = 2;
/** For someone scrolling down, who could never quite catch an end that keeps moving. */
const NEAR_END = 48;

/** Keeps a scroller at its end as the content grows, until the user scrolls up. WebKitGTK has no `overflow-anchor`. */
export function useFollow() {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);
  const [away, setAway] = useState(false);

  const jumpToEnd = useCallback(() => {
    follows.current = true;
    setAway(false);
    if (!scroller.current) return;
    scroller.current.scrollTop = scroller.current.scrollHeight;
    lastTop.current = scroller.current.scrollTop;
  }, []);

  /** Leaves what is on screen where it is, as when the user unfolds something to read it. */
  const holdStill = useCallback(() => {
    follows.current = false;
  }, []);

  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view || !content.current) return;
    // Growth leaves the end behind too, so only a move upwards is the user's wish to stop following.
    const judge = () => {
      const below = view.scrollHeight - view.scrollTop - view.clientHeight;
      const moved = view.scrollTop - lastTop.current;
      if (below <= (moved > 0 ? NEAR_END : AT_END)) follows.current = true;
      else if (moved < 0) follows.current = false;
      lastTop.current = view.scrollTop;
      setAway(!follows.current);
    };
    const observer = new ResizeObserver(() => {
      judge();
      if (follows.current) jumpToEnd();
    });
    observer.observe(view);
    observer.observe(content.current);
    view.addEventListener("scroll", judge, { passive: true });
    return () => {
      observer.disconnect();
      view.removeEventListener("scroll", judge);
    };
  }, [jumpToEnd]);

  return { scroller, content, away, jumpToEnd, holdStill };
}
