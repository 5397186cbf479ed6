import { render, renderHook, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { agentsOf } from "../parts/agents/store";
import { useDraft } from "../parts/drafts/store";
import { engine } from "../testing/engine";
import { anAgent, aThread, aTurn } from "../testing/fixtures";
import { Queue } from "./Queue";

const target = { threadId: "thread", turnId: "queued" };
const thread = aThread({
  working: true,
  queue: [{ turnId: "queued", text: "later", images: [], startedBy: "user", sender: null, message: null }],
});
const press = (name: string) => user.click(screen.getByRole("button", { name }));
const draft = () => renderHook(() => useDraft("thread")).result.current.text;

test("a saved edit goes to the queue, and one that the prompt's turn overtakes goes to the draft", async () => {
  const { rerender } = render(<Queue thread={thread} />);
  await press("Edit the queued prompt");
  await user.keyboard(" on{Enter}");
  expect(await engine.answer("queue/edit", {})).toEqual({ ...target, text: "later on" });
  expect(draft()).toBe("");

  await press("Edit the queued prompt");
  await user.keyboard(" still");
  rerender(<Queue thread={{ ...thread, queue: [] }} />);
  expect(draft()).toBe("later still");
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
