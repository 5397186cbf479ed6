import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { closeCard } from "./card";

/** In pixels, from the edges of the window. */
const MARGIN = 8;

/** Keeps a card beside its cell of the gutter, and closes it on Escape or a press elsewhere. */
export function useBeside(anchor: HTMLElement, asked: boolean) {
  const card = useRef<HTMLElement>(null);
  const lines = anchor.closest<HTMLElement>("[tabindex='0']");

  /** It never covers its line: it stands before the gutter if there is room, and otherwise under or over the row. */
  function place() {
    if (!card.current) return;
    const [cell, { width, height }] = [anchor.getBoundingClientRect(), card.current.getBoundingClientRect()];
    const lowest = innerHeight - height - MARGIN;
    const [left, top] =
      cell.left - width >= MARGIN
        ? [cell.left - width, Math.min(cell.top - MARGIN, lowest)]
        : [Math.min(cell.right, innerWidth - width - MARGIN), cell.bottom <= lowest ? cell.bottom : cell.top - height];
    Object.assign(card.current.style, { left: `${left}px`, top: `${Math.max(top, MARGIN)}px` });
  }
  useLayoutEffect(place);
  useEffect(() => {
    if (asked) card.current?.focus({ preventScroll: true });
  }, [asked]);

  function leave() {
    if (card.current?.contains(document.activeElement)) lines?.focus({ preventScroll: true });
    closeCard();
  }

  const hear = useEffectEvent((event: Event) => {
    const isInside = event.target instanceof Node && card.current?.contains(event.target);
    if (event instanceof KeyboardEvent) {
      // Escape is spent on the card, and does not close the pane too.
      if (event.key === "Escape") event.preventDefault();
      if (event.key === "Escape" || !(isInside || asked)) leave();
    } else if (event.type === "scroll" || event.type === "resize") place();
    else if (!isInside) leave();
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["keydown", "pointerdown", "wheel", "scroll", "resize"])
      window.addEventListener(type, (event) => hear(event), {
        capture: true,
        passive: type !== "keydown",
        signal: listening.signal,
      });
    return () => listening.abort();
  }, []);

  return { card, leave };
}
