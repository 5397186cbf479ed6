import { act, render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { BEGUN } from "../testing/bisects";
import { engine } from "../testing/engine";
import { aThread } from "../testing/fixtures";
import { BisectNotice } from "./BisectNotice";
import { startBisect } from "./store";

async function start(threadId: string) {
  render(<BisectNotice thread={aThread({ id: threadId })} onShow={() => {}} />);
  await engine.answer("bisect/read", { bisect: null });
  // As a double click would.
  for (const _ of [1, 2]) act(() => void startBisect({ threadId, command: "npm test" }));
  const call = await engine.take("history/bisect");
  expect(engine.untaken()).toEqual([]);
  return call;
}

const news = () => screen.getByRole("status").textContent;

test.each(["linkLost", "stopped"] as const)("%s from the long call is no news of the search", async (code) => {
  const call = await start(code);
  await call.refuse(code, "no answer");
  await engine.answer("bisect/read", { bisect: BEGUN });
  expect(news()).toBe("Which step broke it? Run 3, at most 2 more");
});

test("a search that is refused says so, and not what an earlier one found", async () => {
  const call = await start("refused");
  await call.refuse("folderUnavailable", "the folder is gone");
  await engine.answer("bisect/read", { bisect: { ...BEGUN, phase: "stopped" } });
  expect(news()).toBe("The search did not begin");
});

test("one that fails before it was seen to run did begin", async () => {
  const call = await start("failed");
  await call.refuse("diskFull", "no room");
  await engine.answer("bisect/read", { bisect: { ...BEGUN, phase: "failed", error: "no room" } });
  expect(news()).toBe("The search could not go on");
});
