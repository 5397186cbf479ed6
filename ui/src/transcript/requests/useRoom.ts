import { type RefObject, useEffect, useState } from "react";

/** What the conversation keeps under its last request, in pixels. */
const MARGIN = 24;

/** How tall the card can be and still be in view as a whole, and whether it has ever been taller. */
export function useRoom(card: RefObject<HTMLElement | null>): { room?: number; isTight: boolean } {
  const [room, setRoom] = useState<number>();
  // It stays so, or a card that was made to fit would grow again.
  const [isTight, setTight] = useState(false);
  useEffect(() => {
    const element = card.current;
    const view = element && scrollerOf(element);
    if (!view) return;
    const sizes = new ResizeObserver(() => {
      if (view.clientHeight === 0) return;
      setRoom(view.clientHeight - MARGIN);
      if (element.offsetHeight > view.clientHeight - MARGIN) setTight(true);
    });
    for (const watched of [view, element]) sizes.observe(watched);
    return () => sizes.disconnect();
  }, [card]);
  return { room, isTight };
}

function scrollerOf({ parentElement: parent }: HTMLElement): HTMLElement | null {
  return parent && getComputedStyle(parent).overflowY !== "auto" ? scrollerOf(parent) : parent;
}
