import { act, cleanup, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test } from "vitest";
import type { QueuedPrompt } from "../api/generated";
import { agentsOf } from "../parts/agents/store";
import { clearedOf } from "../parts/drafts/cleared";
import { discardDraft } from "../parts/drafts/orphans";
import { draftOf, imagesOf } from "../parts/drafts/store";
import { sourceOf } from "../parts/images/attachment";
import { Toaster } from "../parts/overlays/toast";
import { useThreads } from "../parts/threads/store";
import { engine } from "../testing/engine";
import { anAgent, aThread, aTurn } from "../testing/fixtures";
import { setEdit } from "./edits";
import { Queue } from "./Queue";
import { resume } from "./resume";
import { SubThreads } from "./SubThreads";

function queued(turnId: string, changes: Partial<QueuedPrompt> = {}): QueuedPrompt {
  return {
    turnId,
    text: "later",
    images: [],
    startedBy: "user",
    sender: null,
    message: null,
    waitsFor: null,
    held: false,
    ...changes,
  };
}

const target = { threadId: "thread", turnId: "queued" };
const thread = aThread({ working: true, queue: [queued("queued")] });
const paused = { ...thread, queue: [queued("queued", { waitsFor: "edit" })] };
const press = (name: string) => user.click(screen.getByRole("button", { name }));
const headings = () => [...document.querySelectorAll("header")].map(({ textContent }) => textContent);

beforeEach(() => discardDraft("thread"));

test("a prompt waits while it is edited, the edit outlasts its view, and Save sends it", async () => {
  render(<Queue thread={thread} />);
  await press("Edit the queued prompt");
  expect(await engine.answer("queue/pause", {})).toEqual({ ...target, paused: true });
  await user.keyboard(" on");
  cleanup();

  const { rerender } = render(<Queue thread={paused} />);
  expect(headings()).toEqual(["1 prompt cannot run until you save or cancel your edit"]);
  await user.type(screen.getByLabelText("Queued prompt"), "{Enter}");
  const saving = await engine.take("queue/edit");
  expect(saving.params).toEqual({ ...target, text: "later on" });
  // What Save did is heard of before its answer.
  rerender(<Queue thread={thread} />);
  rerender(<Queue thread={{ ...thread, queue: [], turns: [aTurn(4, { id: "queued", prompt: "later on" })] }} />);
  await saving.answer({});
  expect([draftOf("thread"), engine.untaken()]).toEqual(["", []]);
});

test("Cancel ends the pause, and not before it began", async () => {
  render(<Queue thread={thread} />);
  await press("Edit the queued prompt");
  const pausing = await engine.take("queue/pause");
  await user.keyboard("{Escape}");
  expect(engine.untaken()).toEqual([]);
  await pausing.answer({});
  expect(await engine.answer("queue/pause", {})).toEqual({ ...target, paused: false });
});

test("an edit that the prompt's turn overtakes goes to the draft", async () => {
  const { rerender } = render(<Queue thread={thread} />);
  await press("Edit the queued prompt");
  await user.keyboard(" still");
  rerender(<Queue thread={{ ...thread, queue: [] }} />);
  expect(draftOf("thread")).toBe("later still");
});

test("a prompt that is found paused offers a way on", async () => {
  render(<Queue thread={paused} />);
  await press("Go on without it");
  expect(await engine.answer("queue/pause", {})).toEqual({ ...target, paused: false });
});

test("held prompts are told from those that run next, and can be resumed during a turn unless one is edited", async () => {
  const queue = [queued("ahead"), queued("one", { waitsFor: "resume" }), queued("two", { waitsFor: "resume" })];
  render(<Queue thread={{ ...thread, queue }} />);
  expect(headings()).toEqual([
    "1 prompt queued to run next",
    expect.stringMatching(/^2 prompts held until you resume/),
  ]);
  await press("Resume");
  expect(await engine.answer("queue/resume", {})).toEqual({ threadId: "thread", tree: true });
  act(() => setEdit("thread", "one", { text: "new", original: "later" }));
  expect(headings()).toEqual([
    "1 prompt queued to run next",
    "2 prompts cannot run until you save or cancel your edit",
  ]);
  expect(screen.queryByRole("button", { name: "Resume" })).toBeNull();
});

test.each([null, "resume"] as const)(
  "prompts that wait for %s share one heading with the one being edited",
  async (waitsFor) => {
    const before = waitsFor ? [queued("before", { waitsFor })] : [];
    const queue = [...before, queued("queued", { waitsFor: "edit" }), queued("behind", { waitsFor })];
    setEdit("thread", "queued", { text: "new", original: "later" });
    render(<Queue thread={aThread({ queue })} />);
    expect(headings()).toEqual([`${queue.length} prompts cannot run until you save or cancel your edit`]);
    render(<Toaster />);
    await act(() => resume("thread"));
    screen.getByText("Save or cancel your edit first, then resume.");
  },
);

test("one Escape does not cancel a changed prompt, and a cancelled edit can be had back", async () => {
  setEdit("thread", "queued", { text: "later", original: "later" });
  render(<Queue thread={paused} />);
  render(<Toaster />);
  await user.type(screen.getByLabelText("Queued prompt"), " on{Escape}");
  screen.getByText("Esc again cancels your edit. Enter saves it.");
  expect(engine.untaken()).toEqual([]);
  await user.keyboard("{Escape}");
  expect(await engine.answer("queue/pause", {})).toEqual({ ...target, paused: false });
  await press("Put it in the composer");
  expect(draftOf("thread")).toBe("later on");
});

test("prompts say that they wait for the setup", () => {
  render(<Queue thread={aThread({ queue: [queued("queued", { waitsFor: "setup" })] })} />);
  expect(headings()).toEqual(["1 prompt waiting until the worktree is set up"]);
});

test("a double click removes one prompt, which can be had back with its image", async () => {
  const view = (
    <>
      <Queue thread={{ ...thread, queue: [queued("queued", { images: ["image"] })] }} />
      <Toaster />
    </>
  );
  render(view);
  const content = { mediaType: "image/gif", data: "R0lG" };
  await engine.answer("image/read", content);
  await user.dblClick(screen.getByRole("button", { name: "Remove from the queue" }));
  const copying = await engine.take("image/read");
  expect(engine.untaken()).toEqual([]);
  await copying.answer(content);
  expect(await engine.answer("queue/remove", {})).toEqual(target);
  expect([engine.untaken(), clearedOf("thread").length]).toEqual([[], 1]);
  await press("Put it in the composer");
  expect([draftOf("thread"), clearedOf("thread")]).toEqual(["later", []]);
  expect(await sourceOf(imagesOf("thread")[0])).toBe("data:image/gif;base64,R0lG");
});

test("a steered prompt cannot be changed until its turn ends without it", async () => {
  agentsOf("local").setState({ agents: [anAgent()] });
  const { rerender } = render(<Queue thread={thread} />);
  await press("Steer in");
  expect(await engine.answer("queue/steer", {})).toEqual(target);
  expect(screen.queryByRole("button")).toBeNull();
  rerender(<Queue thread={{ ...thread, turns: [aTurn(4)] }} />);
  await press("Remove from the queue");
  expect((await engine.take("queue/remove")).params).toEqual(target);
});

test("steering is not offered where the agent cannot take it", () => {
  agentsOf("local").setState({ agents: [anAgent({ canSteer: false })] });
  render(<Queue thread={thread} />);
  expect(screen.queryByRole("button", { name: "Steer in" })).toBeNull();
});

test("a parent with an empty queue resumes its held sub-threads, but none whose prompt is being edited", async () => {
  const parent = aThread();
  const child = (id: string, parentId: string) => aThread({ id, title: id, parentId, heldPrompts: 1 });
  useThreads.setState({ threads: [parent, child("near", "thread"), child("deep", "near")] });
  render(<SubThreads thread={parent} />);
  expect(screen.getByRole("note").textContent).toContain("2 sub-threads held until you resume: “near”, “deep”.");
  await press("Resume");
  expect(await engine.answer("queue/resume", {})).toEqual({ threadId: "thread", tree: true });

  setEdit("near", "queued", { text: "new", original: "old" });
  await press("Resume");
  const resumed = [await engine.answer("queue/resume", {}), await engine.answer("queue/resume", {})];
  expect([resumed, engine.untaken()]).toEqual([[{ threadId: "thread" }, { threadId: "deep" }], []]);
});
