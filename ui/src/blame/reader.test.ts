import { expect, test, vi } from "vitest";
import type { Blame, LineAuthor } from "../api/generated";
import { engine } from "../testing/engine";
import { AuthorsReader, type Text } from "./reader";
import { nextRun, placeInRun } from "./runs";
import { remarksOn, shortName } from "./words";

const anAuthor = (changes: Partial<LineAuthor> = {}): LineAuthor => ({
  kind: "step",
  thread: { id: "thread", title: "Notes" },
  agent: "claude",
  turn: { id: "turn", number: 3, preview: "Greet", cut: false },
  stateId: "state",
  label: "Edit a.txt",
  callIndex: 1,
  span: null,
  at: null,
  uncertain: false,
  canTakeBack: true,
  ...changes,
});
const aText = (text: string): Text => ({ type: "text", text });
const aBlame = (lines: number, author = anAuthor()): Blame => ({
  lines: Array.from({ length: lines }, () => ({ author: 0 })),
  authors: [author],
  problem: null,
});

test("an answer is only for the text that it was asked for, and only if it has as many lines", async () => {
  const reader = new AuthorsReader("thread", vi.fn());
  const [old, fresh] = [aText("a\rb\r\nc"), aText("x\ny\n")];
  reader.want([{ path: "a.txt", text: old, checkpoint: "old" }]);
  const first = await engine.take("history/blame");
  reader.want([{ path: "a.txt", text: fresh, checkpoint: "fresh" }]);
  await first.answer(aBlame(2));
  expect(reader.authorsOf(old)?.lines).toHaveLength(2);
  expect(reader.authorsOf(fresh)).toBeUndefined();
  await engine.answer("history/blame", aBlame(3));
  expect(reader.authorsOf(fresh)).toEqual({ problem: "The file changed while its authors were being read." });
});

test("the authors of a file as it is now count only if it still has the text that is shown", async () => {
  const reader = new AuthorsReader("thread", vi.fn());
  const text = aText("mine\n");
  reader.want([{ path: "a", text }]);
  await engine.answer("history/blame", aBlame(1));
  await engine.answer("file/read", { version: "2", content: aText("theirs\n") });
  expect(reader.authorsOf(text)?.lines).toBeUndefined();
  reader.doubt();
  await engine.answer("history/blame", aBlame(1));
  await engine.answer("file/read", { version: "3", content: aText("mine\r\n") });
  expect(reader.authorsOf(text)?.lines).toHaveLength(1);
});

test("files are asked about one at a time, once each, and not after they have left the view", async () => {
  const reader = new AuthorsReader("thread", vi.fn());
  const aFile = (path: string) => ({ path, text: aText("a\n"), checkpoint: "to" });
  const [a, b, c] = [aFile("a"), aFile("b"), aFile("c")];
  reader.want([a, b]);
  const first = await engine.take("history/blame");
  expect(engine.untaken()).toEqual([]);
  reader.want([a, c]);
  await first.answer(aBlame(1));
  expect(await engine.answer("history/blame", aBlame(1))).toEqual({ threadId: "thread", path: "c", checkpoint: "to" });
  expect(engine.untaken()).toEqual([]);
});

test("the authors stay while the link is down, and are replaced by the next answer", async () => {
  const reader = new AuthorsReader("thread", vi.fn());
  const text = aText("a\n");
  reader.want([{ path: "a", text, checkpoint: "to" }]);
  await engine.answer("history/blame", aBlame(1, anAuthor({ uncertain: true })));
  reader.doubt();
  await (await engine.take("history/blame")).refuse("unreachable", "down");
  expect(reader.authorsOf(text)?.lines?.[0]?.uncertain).toBe(true);
  reader.doubt();
  await engine.answer("history/blame", aBlame(1));
  expect(reader.authorsOf(text)?.lines?.[0]?.uncertain).toBe(false);
});

test("the user's edits of different times are one run", () => {
  const [step, mine, mineLater] = [anAuthor(), anAuthor({ kind: "user", at: 1 }), anAuthor({ kind: "user", at: 2 })];
  const authors = { lines: [step, mine, mineLater, step] };
  expect([placeInRun(authors, 1, [0]), placeInRun(authors, 2, [1, 0])]).toEqual([0, 1]);
  expect([nextRun(authors, 1, 1), nextRun(authors, 3, -1), nextRun(authors, 3, 1)]).toEqual([3, 1, undefined]);
});

test("a doubt shows in the label itself, and a deleted thread is told of", () => {
  expect(shortName(anAuthor({ uncertain: true }), "thread")).toBe("Probably turn 3 · Greet");
  expect(shortName(anAuthor(), "other")).toBe("“Notes” · Greet");
  expect(remarksOn(anAuthor({ thread: null, turn: null }))).toEqual(["Its thread was deleted."]);
});
