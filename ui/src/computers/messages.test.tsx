// What is said of a link stays true as the link goes and comes back.

import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { call } from "../api/calls";
import { Toaster } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import { useThreads } from "../parts/threads/store";
import { AwayComputers } from "../sidebar/AwayComputers";
import { DeleteDialog } from "../sidebar/DeleteDialog";
import { engine, updateHost } from "../testing/engine";
import { aComputer, aThread, connected, down } from "../testing/fixtures";
import { LinkNotice } from "./LinkNotice";

const page = () => document.body.textContent;

async function showFailure(method: string, code: string) {
  const failure = call(method, { threadId: "a" }).catch((error) => error);
  await (await engine.take(method)).refuse(code, "the host's words");
  render(<Refusal error={await failure} />);
  await engine.list(down("local"));
}

test.each([
  ["thread/rename", "linkLost", "dropped before the answer came, so this may or may not have happened."],
  ["thread/fork", "linkLost", "dropped before the answer came, so this may or may not have happened."],
  ["turn/stop", "unreachable", "was down, so nothing was done."],
])("%s that is %s follows the link", async (method, code, words) => {
  await showFailure(method, code);
  expect(page()).toContain(`The link to this computer ${words} Once the link is back`);
  await engine.list(connected("local", 2));
  expect(page()).toContain(`${words} The link is back`);
});

test("a read that a stopping host cut short leaves the word to the link's notice", async () => {
  await showFailure("thread/read", "stopped");
  expect(page()).toBe("");
  render(<LinkNotice computer="local" />);
  expect(screen.getByRole("button").textContent).toBe("Connect");
  await engine.list(aComputer("local", { ...down("local").link, retryAt: Date.now() }));
  expect(screen.getByRole("button").textContent).toBe("Try now");
});

test("a delete whose answer was lost closes its dialog once the thread is found gone", async () => {
  const onClose = vi.fn();
  render(<Toaster />);
  render(<DeleteDialog thread={aThread({ worktree: null })} onClose={onClose} />);
  await engine.answer("thread/previewDelete", { note: "It goes." });
  await user.click(screen.getByRole("button", { name: "Delete" }));
  await (await engine.take("thread/delete")).refuse("linkLost", "dropped");
  await engine.list(connected("local", 2));
  await (await engine.take("thread/previewDelete")).refuse("notFound", "there is no thread");
  expect([onClose.mock.calls.length, page()]).toEqual([1, "“A thread” was deleted."]);
});

test("a refused update goes once the thread in its way has stopped", async () => {
  useThreads.setState({ threads: [aThread({ working: true })] });
  await engine.list(aComputer("local", { ...connected("local").link, age: "older", notice: "It is older." }));
  render(<LinkNotice computer="local" />);
  updateHost.mockRejectedValueOnce(new Error("a thread is working"));
  await user.click(screen.getByRole("button", { name: "Restart the host" }));
  expect(page()).toContain("is working");
  act(() => useThreads.setState({ threads: [aThread()] }));
  expect(page()).not.toContain("is working");
});

test("the sidebar's foot has the whole state in its tooltip, since it may be cut", async () => {
  await engine.list(connected("local"), down("ssh:box"));
  render(<AwayComputers />);
  expect(screen.getByRole("button").title).toBe("box: Not connected");
});
