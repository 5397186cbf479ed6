import { act, renderHook } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Thread, TurnStatus } from "../../api/generated";
import { engine } from "../../testing/engine";
import { anItem, aThread, aTurn, connected, down } from "../../testing/fixtures";
import { useThread } from "./useThread";

const reply = (text: string, revision: number, index = 0) => anItem({ type: "reply", text }, { revision, index });
const read = (status: TurnStatus, text: string, revision: number) =>
  aThread({ turns: [aTurn(1, { status, items: [reply(text, revision)] })] });
const page = (numbers: number[]) => aThread({ turns: numbers.map((n) => aTurn(n)), hasOlderTurns: numbers[0] > 1 });

function open() {
  const { result } = renderHook(() => useThread("thread"));
  return {
    result,
    texts: () => result.current.thread.turns[0].items.map(({ content }) => content.text),
    numbers: () => result.current.thread.turns.map(({ number }) => number),
  };
}

function stream(text: string, revision: number, index = 0) {
  const items = [reply(text, revision, index)];
  return engine.notify({ method: "turn/updated", params: { threadId: "thread", turnId: "turn-1", items } });
}

async function changeTo(thread: Thread) {
  await engine.notify({ method: "thread/changed", params: { threadId: "thread" } });
  await engine.answer("thread/read", thread);
}

test("items that overtake the read of their turn are kept", async () => {
  const { texts } = open();
  await stream("second", 0, 1);
  await stream("Hello there", 2);
  await engine.answer("thread/read", read("running", "Hello", 1));
  expect(texts()).toEqual(["Hello there", "second"]);
});

test("an item older than the read is dropped, and a finished turn is as it was read", async () => {
  const { texts } = open();
  await engine.answer("thread/read", read("running", "Hello there", 2));
  await stream("Hello", 1);
  expect(texts()).toEqual(["Hello there"]);
  await stream("Hello there, wor", 3);
  await changeTo(read("completed", "Hello there, world", 0));
  expect(texts()).toEqual(["Hello there, world"]);
});

test("older pages stay through a new turn, and go with a rewind to before them", async () => {
  const { result, numbers } = open();
  await engine.answer("thread/read", page([5, 6]));
  act(() => void result.current.paging.loadOlder());
  expect(await engine.answer("thread/read", page([3, 4]))).toEqual({
    threadId: "thread",
    beforeTurnId: "turn-5",
    limit: 20,
    shorten: true,
  });
  await changeTo(page([6, 7]));
  expect(numbers()).toEqual([3, 4, 5, 6, 7]);
  await changeTo(page([2, 3]));
  await engine.answer("thread/read", page([2, 3]));
  expect(numbers()).toEqual([2, 3]);
});

test("a page that a rewind overtook is dropped", async () => {
  const { result, numbers } = open();
  await engine.answer("thread/read", page([5, 6]));
  act(() => void result.current.paging.loadOlder());
  const older = await engine.take("thread/read");
  await changeTo(page([4, 5]));
  await engine.answer("thread/read", page([4, 5]));
  await older.answer(page([3, 4]));
  expect(numbers()).toEqual([4, 5]);
});

test("an outlook outlasts the read that it overtook, and a later read has the last word", async () => {
  const { result } = open();
  const outlook = { todos: [], context: { used: 5, limit: 10 } };
  const read = await engine.take("thread/read");
  await engine.notify({ method: "thread/outlookChanged", params: { threadId: "thread", outlook } });
  await read.answer(aThread());
  expect(result.current.thread.outlook).toEqual(outlook);
  await changeTo(aThread());
  expect(result.current.thread.outlook.context).toBeNull();
});

test("a change reads only the newest turns, and those that are as they were stay the same objects", async () => {
  const { result } = open();
  await engine.answer("thread/read", page([4, 5, 6, 7]));
  const [, , sixth] = result.current.thread.turns;
  await engine.notify({ method: "thread/changed", params: { threadId: "thread" } });
  expect(await engine.answer("thread/read", page([6, 7, 8]))).toEqual({ threadId: "thread", limit: 3, shorten: true });
  expect(result.current.thread.turns[2]).toBe(sixth);
  expect(engine.untaken()).not.toContain("thread/read");
});

test("a thread stays readable while the link is down, and a new connection drops what was streamed", async () => {
  const { result, texts } = open();
  await engine.answer("thread/read", read("running", "Hello", 1));
  await stream("Hello there", 9);
  await engine.list(down("local"));
  act(() => void result.current.refresh());
  await (await engine.take("thread/read")).refuse("unreachable", "not connected");
  expect([texts(), result.current.error]).toEqual([["Hello there"], undefined]);
  await engine.list(connected("local", 2));
  expect(await engine.answer("thread/read", read("running", "Afresh", 0))).toEqual({
    threadId: "thread",
    limit: 20,
    shorten: true,
  });
  expect(texts()).toEqual(["Afresh"]);
});
