import { act, renderHook } from "@testing-library/react";
import { expect, test } from "vitest";
import { useFollow } from "./useFollow";

/** Whether a view that follows is left where `changes`, all made in one frame, put it. */
function staysAfter(changes: object) {
  const view = { scrollTop: 0, scrollHeight: 3000, clientWidth: 800, clientHeight: 600 };
  const { result } = renderHook(() => useFollow(true));
  result.current.scroller.current = view as HTMLElement;
  view.scrollTop = 2400;
  act(() => result.current.onScroll());
  const { scrollTop } = Object.assign(view, changes);
  act(() => result.current.onResize());
  expect(view.scrollTop === scrollTop).toBe(result.current.away);
  return result.current.away;
}

test("scrolling up leaves the end, also just as a notice comes or goes", () => {
  expect(staysAfter({ scrollTop: 2390 })).toBe(true);
  expect(staysAfter({ scrollTop: 2200, clientHeight: 500 })).toBe(true);
  expect(staysAfter({ scrollTop: 2200, clientHeight: 700 })).toBe(true);
  expect(staysAfter({ scrollTop: 100, clientHeight: 500, scrollHeight: 3100 })).toBe(true);
});

test("a move that a change of size explains does not", () => {
  expect(staysAfter({ scrollTop: 2350, clientHeight: 500 })).toBe(false);
  expect(staysAfter({ scrollTop: 2200, scrollHeight: 2900 })).toBe(false);
  expect(staysAfter({ scrollTop: 100, clientWidth: 500 })).toBe(false);
});
