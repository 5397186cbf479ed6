import { expect, test } from "vitest";
import { engine } from "../../testing/engine";
import { aThread, connected, down } from "../../testing/fixtures";
import { followOrphans, useGone } from "../drafts/orphans";
import { setDraft } from "../drafts/store";
import { announceDeletion, followThreads, summaryOf, useThreads } from "./store";

const [a, b] = [aThread({ id: "a" }), aThread({ id: "b" })];
const change = (threadId: string) => engine.notify({ method: "thread/changed", params: { threadId } });

test("a change reads that thread alone, and the whole list only when one comes or goes", async () => {
  followThreads();
  followOrphans();
  await engine.list(connected("local", 2));
  await engine.answer("thread/list", { threads: [a, b] });

  await change("a");
  expect(await engine.answer("thread/list", { threads: [{ ...a, title: "new" }] })).toEqual({ threadIds: ["a"] });
  expect(summaryOf("a")?.title).toBe("new");

  const unchanged = summaryOf("b");
  await change("c");
  expect(await engine.answer("thread/list", { threads: [aThread({ id: "c" }), a, { ...b }] })).toEqual({});
  expect(summaryOf("b")).toBe(unchanged);

  await change("a");
  await engine.answer("thread/list", { threads: [] });
  expect(await engine.answer("thread/list", { threads: [b] })).toEqual({});
  expect(summaryOf("a")).toBeUndefined();
});

const box = "ssh:box";
const onBox = (id: string) => `ssh%3Abox/${id}`;
const drafts = () => JSON.parse(localStorage.getItem("drafts")).state;
const titles = () => useThreads.getState().threads.map(({ title }) => title);

async function connectBoth(there: unknown, connection = 1) {
  await engine.list(connected("local"), connected(box, connection));
  if (engine.untaken().length > 1) await engine.answer("thread/list", { threads: [{ ...a, title: "here" }] });
  await engine.answer("thread/list", { threads: there }, box);
}

test("the same id on two computers is two threads, and one whose link is down stays listed, at rest", async () => {
  await connectBoth([{ ...a, title: "there", working: true, status: "working" }]);
  expect([summaryOf("a").title, summaryOf(onBox("a")).title]).toEqual(["here", "there"]);
  await engine.list(connected("local"), down(box));
  expect(summaryOf(onBox("a"))).toMatchObject({ title: "there", working: false, status: "idle" });
  expect(JSON.parse(localStorage.getItem("thread-lists")).state[box]).toEqual([summaryOf(onBox("a"))]);
});

test("a draft goes with a thread that was deleted here, and with none that only left the list", async () => {
  await connectBoth([a, b]);
  for (const id of ["a", onBox("a"), onBox("b")]) setDraft(id, "typed");
  await engine.notify({ method: "thread/changed", params: { threadId: "a" } }, box);
  await engine.answer("thread/list", { threads: [] }, box);
  await engine.answer("thread/list", { threads: [b] }, box);
  await connectBoth([], 2);
  await engine.list(connected("local"));
  expect(drafts()).toEqual({ a: "typed", [onBox("a")]: "typed", [onBox("b")]: "typed" });
  expect(Object.keys(useGone.getState())).toEqual(expect.arrayContaining([onBox("a"), onBox("b")]));
  announceDeletion(onBox("a"));
  expect(drafts()).toEqual({ a: "typed", [onBox("b")]: "typed" });
});

test("a malformed list or notification costs no other thread", async () => {
  await connectBoth("nonsense");
  expect([titles(), useThreads.getState().errors[0].computer]).toEqual([["here"], box]);
  await connectBoth([null, { ...a, title: {} }, { ...b, parentId: "b" }], 2);
  for (const params of [null, { threadId: 7 }]) await engine.notify({ method: "thread/changed", params }, box);
  expect(titles()).toEqual(["here", "A thread"]);
  expect(summaryOf(onBox("b")).parentId).toBeNull();
  expect(useThreads.getState().errors[0].error.message).toContain("cannot show 2 threads");
});
