import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { afterEach, expect, test } from "vitest";
import type { Attempt, Thread } from "../api/generated";
import { toPageId } from "../api/threadIds";
import { Dialogs } from "../parts/overlays/dialogs";
import { useSelection, useThreads } from "../parts/threads/store";
import { engine } from "../testing/engine";
import { aThread, connected } from "../testing/fixtures";
import { showCompare } from "./CompareDialog";

const BOX = "ssh:box";
const onHost = (number: number, changes: Partial<Thread> = {}) =>
  aThread({ id: `a${number}`, attempt: { groupId: "g", title: "Try", number, model: null }, ...changes });
const onBox = (thread: Thread) => ({ ...thread, id: toPageId(BOX, thread.id) });

function answered(number: number, reply: string): Attempt {
  const nothing = { error: null, runningSince: null, usage: null, span: null, problem: null, check: null };
  const thread = onHost(number);
  return { ...nothing, thread, turns: 1, status: "completed", reply, milliseconds: 1, files: [], applied: false };
}

async function open(threads: Thread[]) {
  await engine.list(connected("local"), connected(BOX));
  useThreads.setState({ threads, current: ["local", BOX] });
  render(<Dialogs />);
  await act(async () => showCompare(onBox(onHost(1))));
}

afterEach(() => user.keyboard("{Escape}"));

test("what waits for the user shows before the comparison comes, also in a thread that the dialog covers", async () => {
  // The same group's id on another computer is another group.
  const elsewhere = onHost(3, { status: "waiting" });
  await open([onBox(onHost(1)), onBox(onHost(2, { status: "waiting" })), elsewhere]);
  expect(screen.getAllByRole("status").map(({ textContent }) => textContent)).toEqual([
    "Comparing…",
    "Waiting for you",
  ]);
  await user.click(screen.getByRole("button", { name: "1 other thread waiting for you" }));
  expect([screen.queryByRole("dialog"), useSelection.getState().threadId]).toEqual([null, elsewhere.id]);
});

test("another computer's attempts are read again once for many changes, and stay while its link is down", async () => {
  await open([onBox(onHost(1)), onBox(onHost(2))]);
  const first = await engine.take("attempts/compare", BOX);
  expect(first.params).toEqual({ threadId: "a1" });
  for (const threadId of ["a1", "a2"]) await engine.notify({ method: "thread/changed", params: { threadId } }, BOX);
  await first.answer({ prompt: "go", attempts: [answered(1, "one"), answered(2, "two")] });
  await (await engine.take("attempts/compare", BOX)).refuse("unreachable", "down");
  act(() => useThreads.setState({ current: ["local"] }));
  expect(engine.untaken()).not.toContain("attempts/compare");
  screen.getByText("two");
  expect(screen.getAllByText("Not connected")).toHaveLength(2);
});
