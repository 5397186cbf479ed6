import { expect, test } from "vitest";
import type { Thread } from "../api/generated";
import { groupOf } from "../parts/threads/attempts";
import { placeKey } from "../parts/threads/place";
import { atRest } from "../parts/threads/summaries";
import { countWaiting } from "../parts/threads/waiting";
import { aThread } from "../testing/fixtures";
import { ARCHIVE, type Folds, outline, stateOf } from "./outline";

const thread = (id: string, folder: string, parentId: string | null = null, more: Partial<Thread> = {}) =>
  aThread({ id, folder, parentId, ...more });

function drawn(threads: Thread[], folds: Folds = {}): string {
  const words = outline(threads, folds).map((line) => {
    if (line.type === "thread") return "-".repeat(line.depth) + line.key + (line.folded ? `+${line.hidden}` : "");
    if (line.type === "project") return line.name + (line.folded ? `+${line.hidden}` : ":");
    return `${line.type}:`;
  });
  return words.join(" ");
}

test("sub-threads follow their parent at any depth, whatever their folder", () => {
  const threads = [thread("c", "/app", "b"), thread("x", "/site"), thread("b", "/site", "a"), thread("a", "/app")];
  expect(drawn([...threads, thread("y", "/site")])).toBe("site: x y app: a -b --c");
});

test("a thread whose parent is gone is still listed", () => {
  expect(drawn([thread("b", "/app", "a")])).toBe("app: b");
});

test("folders of one name are told apart", () => {
  const threads = ["/one/app", "/two/app", "/app", "/two/site"].map((folder, index) => thread(`${index}`, folder));
  expect(drawn(threads)).toBe("one/app: 0 two/app: 1 app: 2 site: 3");
});

test("a worktree's thread is listed in its project", () => {
  const worktree = { root: "/trees/x", branch: "respool/x", origin: "/app" };
  expect(drawn([thread("w", "/trees/x", null, { worktree }), thread("a", "/app")])).toBe("app: w a");
});

test("a fold shows the most pressing state that it hides", () => {
  const under = [thread("b", "/app", "a", { unread: true }), thread("c", "/app", "b", { status: "waiting" })];
  expect(drawn([thread("a", "/app"), ...under], { a: true })).toBe("app: a+waiting");
});

test("a folded project shows what waits or works in it, before an old failure or held prompts", () => {
  const folds = { [placeKey({ computer: "local", folder: "/app" })]: true };
  const folded = (...states: Partial<Thread>[]) =>
    drawn(
      states.map((state, index) => thread(`${index}`, "/app", null, state)),
      folds,
    );
  expect(folded({ status: "working" }, { status: "waiting" })).toBe("app+waiting");
  expect(folded({ status: "failed" }, { status: "working" })).toBe("app+working");
  expect(folded({ unread: true }, { heldPrompts: 1 })).toBe("app+held");
});

test("a pin takes a thread's tree along, and only what is archived itself is in the archive", () => {
  const threads = [
    thread("a", "/app", null, { archived: true, pinned: true }),
    thread("b", "/app", "a", { archived: true }),
    thread("g", "/app", "a"),
    thread("c", "/app", "a", { pinned: true }),
    thread("d", "/app", "c"),
    thread("e", "/app"),
    thread("f", "/app", "e", { archived: true }),
  ];
  expect(drawn(threads)).toBe("pinned: c -d app: g e archive:");
  expect(drawn(threads, { [ARCHIVE]: false })).toBe("pinned: c -d app: g e archive: a -b f");
});

const aMark = (number: number) => ({ groupId: "g", title: "Try", number, model: null });
const attempt = (number: number, more: Partial<Thread> = {}) =>
  thread(`a${number}`, "/app", null, { attempt: aMark(number), ...more });

test("attempts sit together by their numbers, fold as one, and the last one left is a plain thread", () => {
  const threads = [attempt(3), thread("x", "/app"), attempt(1, { status: "waiting" }), thread("sub", "/app", "a1")];
  expect(drawn(threads)).toBe("app: attempts: -a1 --sub -a3 x");
  const head = outline(threads, { [groupOf(attempt(1)) ?? ""]: true }).slice(1);
  expect(head).toMatchObject([{ type: "attempts", size: 2, hidden: "waiting" }, { key: "x" }]);
  expect(drawn(threads.slice(1))).toBe("app: x a1 -sub");
  expect(drawn([attempt(1, { pinned: true }), attempt(2), attempt(3)])).toBe("pinned: a1 app: attempts: -a2 -a3");
});

test.each([
  ["running", "settingUp", 0],
  ["asks", "waiting", 1],
  ["failed", "waiting", 1],
] as const)("a setup whose state is %s shows as %s, but not once the link is down", (state, shown, waiting) => {
  const thread = aThread({ setup: { state } });
  expect([stateOf(thread), countWaiting({ threads: [thread] })]).toEqual([shown, waiting]);
  expect(stateOf(atRest(thread))).toBe("idle");
});
