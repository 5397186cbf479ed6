import { describe, expect, test, vi } from "vitest";
import type { TerminalOutput } from "../api/generated";
import { fenced } from "../parts/markdown/fenced";
import { isReport, pastable } from "./codes";
import { Feed } from "./Feed";
import { Typist } from "./Typist";

/** Lets every promise that can go on do so. */
const settle = () => new Promise((resolve) => setTimeout(resolve));

/** Node 20 has no `Promise.withResolvers`. */
function pending<T>(): PromiseWithResolvers<T> {
  let settlers = {};
  const promise = new Promise<T>((resolve, reject) => {
    settlers = { resolve, reject };
  });
  return { promise, ...settlers } as PromiseWithResolvers<T>;
}

function start({ isNew = false, parsing = Promise.resolve() } = {}) {
  const shown: string[] = [];
  const reads: (PromiseWithResolvers<TerminalOutput> & { from: number })[] = [];
  const feed = new Feed(
    (from) => {
      const read = { from, ...pending<TerminalOutput>() };
      reads.push(read);
      return read.promise;
    },
    {
      show(bytes, isHistory) {
        shown.push(`${isHistory ? "old" : "new"} ${new TextDecoder().decode(bytes)}`);
        return parsing;
      },
      skip: () => shown.push("gap"),
      caughtUp: () => shown.push("caught up"),
      fail: () => shown.push("failed"),
    },
    isNew,
  );
  feed.catchUp();
  function answer(from: number, text: string, end = from + text.length) {
    reads.at(-1)?.resolve({ from, next: from + text.length, end, data: btoa(text), exit: null });
    return settle();
  }
  function tell(from: number, text: string) {
    feed.hear({ from, next: from + text.length, data: btoa(text) });
    return settle();
  }
  return { feed, shown, reads, answer, tell, asked: () => reads.map(({ from }) => from) };
}

describe("output", () => {
  test("that is told while history is read shows once, and needs no read of its own", async () => {
    const { shown, answer, tell, asked } = start();
    await tell(2, "cde");
    await answer(0, "abc");
    await tell(5, "f");
    expect([shown, asked()]).toEqual([["old abc", "caught up", "new de", "new f"], [0]]);
  });

  test("of a terminal that has just started is no history", async () => {
    const known = start({ isNew: true });
    await known.answer(0, "abc");
    const heardLate = start();
    await heardLate.tell(0, "abc");
    await heardLate.answer(0, "abc");
    expect([known.shown, heardLate.shown]).toEqual(Array(2).fill(["caught up", "new abc"]));
  });

  test("that floods is read only once the last piece is parsed, and may skip ahead", async () => {
    const parsed = pending<void>();
    const { feed, shown, answer, asked } = start({ isNew: true, parsing: parsed.promise });
    await answer(0, "ab", 500);
    feed.hear({ from: 500, next: 902, data: null });
    await settle();
    expect(asked()).toEqual([0]);
    parsed.resolve();
    await settle();
    await answer(900, "yz");
    expect([shown, asked()]).toEqual([
      ["caught up", "new ab", "gap", "new yz"],
      [0, 2],
    ]);
  });

  test("that was missed with the link is history, up to where the terminal was then", async () => {
    const { feed, shown, reads, answer } = start({ isNew: true });
    await answer(0, "a", 2);
    reads.at(-1)?.reject("down");
    await settle();
    feed.catchUp();
    await answer(1, "b", 3);
    await answer(2, "cd");
    expect(shown.slice(2)).toEqual(["failed", "old b", "old c", "caught up", "new d"]);
  });

  test("that a host promises and never sends is not asked for without end", async () => {
    const { shown, answer, asked } = start();
    await answer(0, "", 5);
    expect([shown, asked()]).toEqual([["failed"], [0]]);
  });
});

test("typing goes one write at a time, and what is lost is not sent again, nor is its tail", async () => {
  const writes: (PromiseWithResolvers<void> & { text: string })[] = [];
  const lost = vi.fn();
  function write(data: string) {
    const one = { text: atob(data), ...pending<void>() };
    writes.push(one);
    return one.promise;
  }
  const typist = new Typist(write, { slow() {}, lost });
  for (const key of "abc") typist.type(key);
  writes[0]?.resolve();
  await settle();
  typist.type("d");
  writes[1]?.reject("down");
  await settle();
  typist.type("e");
  expect([writes.map(({ text }) => text), lost.mock.calls.length]).toEqual([["a", "bc", "e"], 1]);
});

test("the terminal's own reports are told from keys", () => {
  const reports = ["[?1;2c", "[>0;276;0c", "[12;1R", "[0n", "[?2026;2$y", "[I", "]11;rgb:0/0/0\x1b\\", "P1$r0m\x1b\\"];
  const keys = ["", "[A", "[1;5C", "[3~", "OP", "P", "]", "c", "[200~a\x1b[201~"];
  expect([...reports, ...keys].filter((code) => isReport(`\x1b${code}`))).toEqual(reports);
});

test("a text cannot end its paste, or its block in the composer", () => {
  expect(pastable("a\x1b[201~\tb\x03\n")).toBe("a[201~\tb\n");
  expect(fenced("a\n```\n\n")).toBe("````\na\n```\n````\n");
});
