import { act } from "@testing-library/react";
import { expect, test } from "vitest";
import { engine } from "../../testing/engine";
import { connected, down } from "../../testing/fixtures";
import { followOutbox, sendDraft, useOutbox } from "./outbox";
import { promptIdOfDraft, setDraft } from "./store";

followOutbox();
const stored = (name: string) => JSON.parse(localStorage.getItem(name)).state;

test("a prompt whose answer was lost stays stored, and goes again with the same id", async () => {
  sendDraft("a", "go", []);
  const first = await engine.take("turn/start");
  await first.refuse("linkLost", "dropped");
  await engine.list(down("local"));
  expect(stored("outbox").prompts).toEqual([
    { threadId: "a", text: "go", promptId: first.params.promptId, order: expect.any(Number) },
  ]);
  expect(engine.untaken()).toEqual([]);
  await engine.list(connected("local", 2));
  await (await engine.take("turn/start")).refuse("unreachable", "dropped again");
  await engine.list(connected("local", 3));
  expect(await engine.answer("turn/start", { turnId: "turn" })).toEqual(first.params);
  expect([stored("outbox").prompts, stored("drafts").a, engine.untaken()]).toEqual([[], undefined, []]);
});

test("a prompt that could not leave stays in the draft, and is not sent by itself", async () => {
  const failure = sendDraft("b", "go", []).catch((error) => error.message);
  await (await engine.take("turn/start")).refuse("unreachable", "not connected");
  await engine.list(connected("local", 2));
  expect([await failure, stored("drafts").b, engine.untaken()]).toEqual([
    "The link to this computer was down, so nothing was done.",
    "go",
    [],
  ]);
});

test("after a restart a prompt that never arrived returns to the draft, with its id until it is changed", async () => {
  const prompts = ["lost", "arrived"].map((name) => ({ threadId: name, promptId: `id-${name}`, text: name }));
  act(() => useOutbox.setState({ prompts }));
  await engine.list(connected("local", 2));
  expect(await engine.answer("prompt/find", { turnId: "turn" })).toEqual({
    threadId: "arrived",
    promptId: "id-arrived",
  });
  await engine.answer("prompt/find", { turnId: null });
  expect([stored("drafts").lost, stored("drafts").arrived, stored("outbox").prompts]).toEqual(["lost", undefined, []]);
  expect(promptIdOfDraft("lost")).toBe("id-lost");
  setDraft("lost", "lost, and more");
  expect(promptIdOfDraft("lost")).toBeUndefined();
});
