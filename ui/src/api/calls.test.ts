import { expect, test } from "vitest";
import { engine } from "../testing/engine";
import { aThread, aTurn } from "../testing/fixtures";
import { call } from "./calls";
import generated from "./generated.ts?raw";
import { computerOf, THREAD_FIELDS, toHostId, toPageId } from "./threadIds";

const box = "ssh:me@box/odd";

test("a call goes to its thread's computer, and every thread in the answer is that computer's", async () => {
  const reading = call("thread/read", { threadId: toPageId(box, "a") });
  const turns = [aTurn(1, { sender: { id: "local/b", title: "B" } })];
  expect(await engine.answer("thread/read", aThread({ id: "a", parentId: "c", turns }), box)).toEqual({
    threadId: "a",
  });
  const thread = await reading;
  const ids = [thread.id, thread.parentId, thread.turns[0].sender.id];
  expect(ids.map(computerOf)).toEqual([box, box, box]);
  expect([...ids.map(toHostId), thread.turns[0].id]).toEqual(["a", "c", "local/b", "turn-1"]);
});

test("this computer's ids stay those that 0.1.0 stored drafts under", () => {
  expect([toPageId("local", "a"), computerOf("a")]).toEqual(["a", "local"]);
});

test("every field of the API that names a thread is one that is translated", () => {
  const fieldsOf = (types: string) =>
    new Set([...generated.matchAll(new RegExp(`(\\w+)\\??: (Array<)?(${types})\\b`, "g"))].map(([, name]) => name));
  expect(fieldsOf("ThreadId")).toEqual(new Set(["id", "parentId", "threadId", "threadIds"]));
  expect(fieldsOf("NamedThread|ThreadSummary|Thread")).toEqual(new Set([...THREAD_FIELDS, "result"]));
});

test.each([
  ["thread/read", "unreachable"],
  ["thread/rename", "unreachable"],
  ["thread/clear", "linkLost"],
])("%s is %s when the link drops, and is not sent again", async (method, code) => {
  const failure = call(method, { threadId: "a" }).catch((error) => error);
  await (await engine.take(method)).refuse("linkLost", "the link dropped");
  expect([(await failure).data.code, engine.untaken()]).toEqual([code, []]);
});
