import { expect, test } from "vitest";
import { engine } from "../../testing/engine";
import { aThread } from "../../testing/fixtures";
import { followThreads, summaryOf } from "./store";

const [a, b] = [aThread({ id: "a" }), aThread({ id: "b" })];
const change = (threadId: string) => engine.notify({ method: "thread/changed", params: { threadId } });

test("a change reads that thread alone, and the whole list only when one comes or goes", async () => {
  followThreads();
  await engine.answer("thread/list", { threads: [a, b] });

  await change("a");
  expect(await engine.answer("thread/list", { threads: [{ ...a, title: "new" }] })).toEqual({ threadIds: ["a"] });
  expect(summaryOf("a")?.title).toBe("new");

  await change("c");
  expect(await engine.answer("thread/list", { threads: [aThread({ id: "c" }), a, { ...b }] })).toEqual({});
  expect(summaryOf("b")).toBe(b);

  await change("a");
  await engine.answer("thread/list", { threads: [] });
  expect(await engine.answer("thread/list", { threads: [b] })).toEqual({});
  expect(summaryOf("a")).toBeUndefined();
});
