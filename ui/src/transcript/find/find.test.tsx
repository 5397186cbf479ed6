import { act, render, renderHook, screen, waitFor } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import type { Thread } from "../../api/generated";
import { runnerOf } from "../../parts/actions/registry";
import { anItem, aThread, aTurn } from "../../testing/fixtures";
import { TurnView } from "../TurnView";
import { patternOf, search } from "./search";
import { useFind } from "./useFind";

const call = { type: "tool", name: "Bash", summary: "ls", input: "", format: "text", output: "A+b", state: "done" };
const output = { type: "output", text: `${"x\n".repeat(300)}a+b here\n${"x\n".repeat(300)}` };
const turn = aTurn(1, {
  prompt: "a+b, aab",
  items: [call, call, output, { type: "reply", text: "**a**+`b`" }].map((item, index) => anItem(item, { index })),
});
const matches = search([turn], patternOf("a+b"));

test("words are found as they read, in any case, newest first", () => {
  expect(matches.map(({ part }) => part)).toEqual(["3:text", "2:text", "1:text", "0:text", "prompt"]);
});

test.each([
  [1, /a\+b here/],
  [2, "A+b"],
])("what hides match %i opens for it", (place, words) => {
  const props = { threadId: "thread", turn, folder: "/project", script: false };
  const { rerender } = render(<TurnView {...props} />);
  expect(screen.queryByText(words)).toBeNull();
  rerender(<TurnView {...props} found={matches[place]} />);
  expect(screen.getAllByText(words)).toHaveLength(1);
});

function find(thread: Thread, loadBackTo = vi.fn(async () => true)) {
  const hook = renderHook((shown) => useFind(shown, { loadBackTo }), { initialProps: thread });
  act(() => runnerOf({ id: "conversation.find" })());
  act(() => hook.result.current.type("prompt"));
  return hook;
}

test("the search goes round, and stays at its match when a turn is added", () => {
  const { result, rerender } = find(aThread());
  act(() => result.current.step(-1));
  expect(result.current).toMatchObject({ place: 2, total: 3, found: { turnId: "turn-1" } });
  rerender(aThread({ turns: [1, 2, 3, 4].map((number) => aTurn(number)) }));
  expect(result.current).toMatchObject({ place: 3, total: 4, found: { turnId: "turn-1" } });
});

test("older turns that cannot be read are told of, and can be tried again", async () => {
  const loadBackTo = vi.fn(async () => true).mockRejectedValueOnce(new Error("no link"));
  const { result } = find(aThread({ turns: [aTurn(500)], hasOlderTurns: true }), loadBackTo);
  await waitFor(() => expect(result.current.error.message).toContain("no link"));
  act(() => result.current.retry());
  expect(loadBackTo.mock.calls).toEqual(Array(2).fill(["turn-500", 300]));
});
