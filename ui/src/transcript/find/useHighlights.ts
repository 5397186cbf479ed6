import { type RefObject, useEffect } from "react";
import type { TurnId } from "../../api/generated";
import type { Match } from "../found";

/** How long a match is kept in view, while folds open and the list measures the turns around it. */
const SETTLE_MS = 400;
/** In pixels. A match nearer than this to an edge is moved to the middle. */
const MARGIN = 24;
const MOST_IN_A_PART = 2000;
/** Turns that were cut are drawn within a fold, and are not searched. */
const PARTS = "[data-part]:not(details article *)";

interface Hit {
  offset: number;
  range: Range;
}

/** Marks the matches among what is drawn, and scrolls to the one that the search is at. */
export function useHighlights(
  scroller: RefObject<HTMLElement | null>,
  pattern: RegExp | undefined,
  found: Match | undefined,
  holdStill: () => void,
) {
  useEffect(() => {
    const view = scroller.current;
    // A WebKit before Safari 17.2 has no highlights, and only scrolls.
    if (!view || !pattern || !globalThis.CSS?.highlights) return;
    let frame = 0;
    const paint = () => {
      const [all, current] = [new Highlight(), new Highlight()];
      for (const part of view.querySelectorAll(PARTS)) for (const { range } of hitsIn(part, pattern)) all.add(range);
      const place = found && locate(view, pattern, found);
      if (place instanceof Range) current.add(place);
      current.priority = 1;
      CSS.highlights.set("match", all).set("current-match", current);
    };
    const changes = new MutationObserver(() => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(paint);
    });
    changes.observe(view, { childList: true, characterData: true, subtree: true });
    paint();
    return () => {
      changes.disconnect();
      cancelAnimationFrame(frame);
      for (const name of ["match", "current-match"]) {
        // WebKit draws the text again only for ranges that leave a highlight which is still registered.
        CSS.highlights.get(name)?.clear();
        CSS.highlights.delete(name);
      }
    };
  }, [scroller, pattern, found]);

  useEffect(() => {
    const view = scroller.current;
    if (!view || !pattern || !found) return;
    return keepInView(view, holdStill, () => locate(view, pattern, found));
  }, [scroller, pattern, found, holdStill]);
}

/** Scrolls to a place, and follows it until the list has settled. Returns the function that stops this. */
export function keepInView(view: Element, holdStill: () => void, find: () => Range | Element | undefined): () => void {
  const until = performance.now() + SETTLE_MS;
  let framesLeft = 6;
  let frame = 0;
  const show = () => {
    holdStill();
    const place = find();
    if (place) bringIntoView(place, view);
    if (--framesLeft > 0 || performance.now() < until) frame = requestAnimationFrame(show);
  };
  show();
  return () => cancelAnimationFrame(frame);
}

export function turnIn(view: Element, turnId: TurnId): HTMLElement | undefined {
  return [...view.querySelectorAll<HTMLElement>("article")].find(({ dataset }) => dataset.turn === turnId);
}

/** The match on screen, or failing that the nearest thing that holds it. */
function locate(view: Element, pattern: RegExp, { turnId, part, offset, ordinal }: Match): Range | Element | undefined {
  const turn = turnIn(view, turnId);
  // Long output is drawn in stretches, each of which says where it starts.
  const stretch = [...(turn?.querySelectorAll<HTMLElement>(PARTS) ?? [])].findLast(
    ({ dataset }) => dataset.part === part && Number(dataset.from ?? 0) <= offset,
  );
  if (!stretch) return turn;
  const hits = hitsIn(stretch, pattern);
  const { from } = stretch.dataset;
  const hit = from ? hits.find((each) => each.offset === offset - Number(from)) : (hits[ordinal] ?? hits.at(-1));
  return hit?.range ?? stretch;
}

/** A match may run over several elements, as in coloured or bold text. */
function hitsIn(part: Element, pattern: RegExp): Hit[] {
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest("[data-unsearched], [data-number]")) continue;
    nodes.push({ node, start: text.length });
    text += node.nodeValue;
  }

  let at = 0;
  /** Offsets only grow, so the walk goes on from where it was. */
  function pointAt(offset: number, isEnd: boolean): [Node, number] {
    while ((nodes[at + 1]?.start ?? Number.POSITIVE_INFINITY) <= offset - Number(isEnd)) at++;
    const { node = part, start = 0 } = nodes[at] ?? {};
    return [node, offset - start];
  }

  return [...text.matchAll(pattern)].slice(-MOST_IN_A_PART).map(({ index, 0: words }) => {
    const range = new Range();
    range.setStart(...pointAt(index, false));
    range.setEnd(...pointAt(index + words.length, true));
    return { offset: index, range };
  });
}

/** Scrolls each box around it, from the innermost to the conversation. */
function bringIntoView(place: Range | Element, view: Element) {
  let box = place instanceof Range ? place.startContainer.parentElement : place.parentElement;
  for (; box && view.contains(box); box = box.parentElement) {
    const { overflowX, overflowY } = getComputedStyle(box);
    const [inner, outer] = [place.getBoundingClientRect(), box.getBoundingClientRect()];
    if (overflowY === "auto" && (inner.top < outer.top + MARGIN || inner.top > outer.bottom - 2 * MARGIN))
      box.scrollTop += inner.top - outer.top - outer.height / 2;
    if (overflowX === "auto" && (inner.left < outer.left || inner.right > outer.right))
      box.scrollLeft += inner.left - outer.left - MARGIN;
  }
}
