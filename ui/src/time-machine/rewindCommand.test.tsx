import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { ifHeldIn } from "../parts/drafts/waiting";
import { engine } from "../testing/engine";
import { aThread } from "../testing/fixtures";
import { rewindCommand, WaitingRewind } from "./rewindCommand";

/** Types `/rewind` during a turn once for each count of held prompts, and cancels it. */
async function waitAndCancel(...held: number[]) {
  render(<WaitingRewind thread={aThread({ working: true })} />);
  for (const heldPrompts of held) {
    act(() => void rewindCommand(aThread({ working: true, heldPrompts }), ""));
    await engine.answer("queue/hold", {});
  }
  expect(ifHeldIn("thread")).toBe("wait");
  await user.click(screen.getByRole("button", { name: "Cancel" }));
  expect(ifHeldIn("thread")).toBe("ahead");
}

test("cancelling releases the prompts that it held itself, also if it was typed twice", async () => {
  await waitAndCancel(0, 1);
  await engine.answer("thread/read", aThread({ queue: [{ waitsFor: "resume" }] }));
  expect(engine.untaken()).toEqual(["queue/resume"]);
});

test("cancelling leaves prompts that were held before it", async () => {
  await waitAndCancel(1);
  expect(engine.untaken()).toEqual([]);
});

test("cancelling does not start a prompt that is being edited", async () => {
  await waitAndCancel(0);
  await engine.answer("thread/read", aThread({ queue: [{ waitsFor: "edit" }] }));
  expect(engine.untaken()).toEqual([]);
});
