import { expect, test } from "vitest";
import type { FileDiff } from "../api/generated";
import { toLines } from "../parts/diff/lines";
import { findSpot, spotAt } from "./comment";
import { linesOf, locate, markOf, rowsOf, type Section } from "./rows";

/** Each letter is a line. A hunk is `[oldStart, oldEnd, newStart, newEnd]`. */
function aSection(old: string, fresh: string, hunks: number[][], split = false) {
  const side = (letters: string) => ({ type: "text", text: letters.replace(/./g, "$&\n") }) as const;
  const diff: FileDiff = {
    old: side(old),
    new: side(fresh),
    oldMode: null,
    newMode: null,
    version: fresh,
    hunks: hunks.map(([oldStart = 0, oldEnd = 0, newStart = 0, newEnd = 0]) => ({
      oldStart,
      oldEnd,
      newStart,
      newEnd,
    })),
  };
  const lines = toLines(diff);
  const look = { read: { loaded: { diff, lines, facts: [] } }, folded: false, split, comments: [] };
  const section: Section = { ...look, path: "a", rows: rowsOf(look) };
  const shown = section.rows.map((row) =>
    linesOf([row])
      .map((index) => lines[index]?.text)
      .join(""),
  );
  return { section, lines, shown };
}

test("side by side, removed lines face those that replace them", () => {
  const { section, shown } = aSection(
    "abcd",
    "aXdYZ",
    [
      [1, 3, 1, 2],
      [4, 4, 3, 5],
    ],
    true,
  );
  expect(shown).toEqual(["", "a", "bX", "c", "d", "Y", "Z"]);
  expect(new Set(section.rows.map(({ key }) => key)).size).toBe(shown.length);
});

test("a row is found again after lines were added above it", () => {
  const before = aSection("abc", "abcZ", [[3, 3, 3, 4]]);
  const after = aSection("abc", "XYabcZ", [
    [0, 0, 0, 2],
    [3, 3, 5, 6],
  ]);
  for (const letter of "bZ") {
    const mark = markOf([before.section], [0, before.shown.indexOf(letter)]);
    expect(after.shown[locate([after.section], mark)[1]]).toBe(letter);
  }
});

test("a comment follows its line, and does not settle on a look-alike once that has gone", () => {
  const added = (text: string) => aSection("", text, [[0, 0, 0, text.length]]).lines;
  const spot = spotAt(added("a}b}"), 3);
  expect(findSpot(added("XYa}b}"), spot)).toBe(5);
  expect(findSpot(added("a}"), spot)).toBeUndefined();
});
