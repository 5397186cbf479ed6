import { expect, test } from "vitest";
import type { FileDiff } from "../../api/generated";
import { lowlight } from "../markdown/grammars";
import { colourLines } from "./colours";
import { factsOf } from "./facts";
import { type DiffLine, toLines, toRows } from "./lines";
import { markWords } from "./words";

function aDiff(old: string, fresh: string, ...hunks: number[][]): FileDiff {
  return {
    old: { type: "text", text: old },
    new: { type: "text", text: fresh },
    oldMode: "644",
    newMode: "644",
    hunks: hunks.map(([oldStart, oldEnd, newStart, newEnd]) => ({ oldStart, oldEnd, newStart, newEnd })),
  };
}

const KINDS = { "+": "added", "-": "removed", " ": "kept" };
const written = (...lines: string[]): DiffLine[] =>
  lines.map((line) => ({ kind: KINDS[line[0]], text: line.slice(1) }));

function marked(lines: DiffLine[]): string[][] {
  const marks = markWords(lines);
  return lines.map(({ text }, index) => marks(index).map((range) => text.slice(...range)));
}

test("lines are numbered by their side, and an ending is told only where it is the change", () => {
  const diff = aDiff("a\nb\nc\nd", "a\nb\r\nx\nc\nd\n", [1, 2, 1, 3], [3, 4, 4, 5]);
  expect(
    toLines(diff).map(({ kind, number, text, ending }) => [kind, number, text, ending ?? ""].join(" ").trim()),
  ).toEqual([
    "kept 1 a",
    "removed 2 b LF",
    "added 2 b CRLF",
    "added 3 x LF",
    "kept 4 c",
    "removed 4 d no newline",
    "added 5 d",
  ]);
  expect(factsOf({ ...diff, newMode: "755" })).toEqual(["Mode 644 → 755", "Line endings LF → LF and CRLF"]);
});

test("unchanged runs fold to three lines around each change, until they are opened", () => {
  const kept = (amount: number) => Array(amount).fill(" x");
  const lines = written(...kept(10), "+a", ...kept(9), "-b", ...kept(20), "+c", ...kept(7));
  const folds = (...opened: number[]) => toRows(lines, new Set(opened)).filter(({ folded }) => folded);
  expect(folds()).toEqual([
    { start: 0, folded: 7 },
    { start: 24, folded: 14 },
    { start: 45, folded: 4 },
  ]);
  expect(folds(0, 45)).toEqual([{ start: 24, folded: 14 }]);
  expect(toRows(lines, new Set([0, 24, 45])).map(({ start }) => start)).toEqual([...lines.keys()]);
});

test("the changed words are marked, in any script, and a line that is all new is not", () => {
  const lines = written(
    "-let total = price * 2;",
    "+// doubled before",
    "+let total = cost * 3;",
    " ",
    "-今日は晴れです",
    "+今日は雨です",
  );
  expect(marked(lines)).toEqual([["price", "2"], [], ["cost", "3"], [], ["晴れ"], ["雨"]]);
});

test("a hunk of 50,000 lines is compared line by line", () => {
  const side = (sign: string, word: string) => Array.from({ length: 25_000 }, (_, n) => `${sign}row ${n} is ${word}`);
  const marks = markWords(written(...side("-", "old"), ...side("+", "new")));
  expect([marks(24_999), marks(25_000)]).toEqual([[[13, 16]], [[9, 12]]]);
});

test("each side is coloured as a whole, so a comment of several lines stays one", () => {
  const colours = colourLines(written("-/*", " let a", "-*/", "+let b"), "src/a.ts", lowlight);
  expect(colours(2)).toEqual([{ text: "*/", className: "hljs-comment" }]);
  expect(colours(3)[0]).toEqual({ text: "let", className: "hljs-keyword" });
  expect(colourLines(written("+let"), "notes.unknown", lowlight)(0)).toBeUndefined();
});
