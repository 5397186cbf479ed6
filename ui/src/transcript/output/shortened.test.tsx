import { act, render, renderHook, screen } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { expect, test } from "vitest";
import { call } from "../../api/calls";
import type { Turn } from "../../api/generated";
import { runnerOf } from "../../parts/actions/registry";
import { engine } from "../../testing/engine";
import { anItem, aThread, aTurn, connected, down } from "../../testing/fixtures";
import { CutMarker } from "../CutMarker";
import { useFind } from "../find/useFind";
import { TurnView } from "../TurnView";

const output = (text: string, changes = {}) => anItem({ type: "output", text }, changes);
const shortOutput = (tail: string) => output("head\n", { shortened: { bytes: 1e6, tail: { text: tail } } });
const view = (turn: Turn) => <TurnView threadId="thread" turn={turn} folder="/project" script={false} />;

test("an older host is not asked to shorten", async () => {
  await engine.list(connected("local", 2, ["thread/read"]));
  call("thread/read", { threadId: "thread" });
  expect(await engine.answer("thread/read", aThread())).toEqual({ threadId: "thread" });
});

test("a call and its approval are read as they are opened, once the link is there", async () => {
  const tool = { type: "tool", name: "Bash", summary: "ls", input: "", format: "text", output: "", state: "done" };
  const approval = { type: "approval", title: "Run?", detail: "", format: "text", state: "allowed" };
  const shortened = { bytes: 30_000 };
  const items = [anItem(tool, { shortened }), anItem(approval, { index: 1, callIndex: 0, shortened })];
  render(view(aTurn(1, { items })));
  expect(engine.untaken()).not.toContain("item/read");

  await engine.list(down("local"));
  await userEvent.click(screen.getByText("Ran 1 command"));
  await (await engine.take("item/read")).refuse("unreachable", "not connected");
  screen.getByText("The full text (30 kB) loads once the link is back.");
  await engine.list(connected("local", 2));
  await engine.answer("item/read", anItem({ ...tool, input: "given", output: "printed" }));
  screen.getByText("printed");
  const asked = await engine.answer("item/read", anItem({ ...approval, detail: "asked about" }, { index: 1 }));
  expect(asked).toEqual({ threadId: "thread", turnId: "turn-1", index: 1 });
  screen.getByText("asked about");
});

test("output that streamed stays whole at the end of its turn, unless it has changed since", () => {
  const { rerender } = render(view(aTurn(1, { status: "running", items: [output("streamed")] })));
  rerender(view(aTurn(1, { items: [shortOutput("tail")] })));
  screen.getByText("streamed");
  rerender(view(aTurn(1, { items: [{ ...shortOutput("tail"), revision: 1 }] })));
  screen.getByText("tail");
  expect(engine.untaken()).not.toContain("item/read");
});

test("a search reads only the output that has the words, and says so while some is not searched", async () => {
  const turns = ["a needle", "hay", "hay"].map((tail, index) => aTurn(index + 1, { items: [shortOutput(tail)] }));
  const thread = aThread({ turns });
  const { result } = renderHook(() => useFind(thread, { loadBackTo: async () => true }));
  act(() => runnerOf({ id: "conversation.find" })());
  act(() => result.current.type("needl"));
  await (await engine.take("item/find")).refuse("unreachable", "not connected");
  expect(result.current).toMatchObject({ total: 1, error: { data: { code: "unreachable" } } });

  act(() => result.current.type("needle"));
  await engine.list(connected("local", 2));
  await engine.answer("item/find", {
    found: [
      { turnId: "turn-2", index: 0 },
      { turnId: "turn-1", index: 0 },
    ],
  });
  for (const turnId of ["turn-2", "turn-1"])
    expect(await engine.answer("item/read", output("head\na needle"))).toMatchObject({ turnId });
  expect(result.current).toMatchObject({ total: 2, place: 0, found: { turnId: "turn-2" }, isReading: false });
  expect(engine.untaken()).toEqual([]);
});

test("cut turns are all reached, however few a page has", async () => {
  const cut = { cause: "rewind", lastTurnId: "turn-3", turns: 3, isNewest: true };
  render(<CutMarker threadId="thread" cut={cut} canAct={false} drawTurn={({ id }) => <p key={id}>{id}</p>} />);
  await userEvent.click(screen.getByText("3 turns rewound"));
  await engine.answer("thread/read", aThread({ turns: [aTurn(2), aTurn(3)] }));
  await userEvent.click(screen.getByRole("button", { name: "Show earlier turns (1 left)" }));
  const asked = await engine.answer("thread/read", aThread({ turns: [aTurn(1), aTurn(2)] }));
  expect(asked).toMatchObject({ lastTurnId: "turn-2", limit: 2 });
  expect(screen.getAllByText(/^turn-/).map(({ textContent }) => textContent)).toEqual(["turn-1", "turn-2", "turn-3"]);
  expect(screen.queryByRole("button")).toBeNull();
});
