import { expect, test } from "vitest";
import type { DiffLine } from "../parts/diff/lines";
import { endsOf, excerptOf, renumbered, writeComment } from "./comment";

const removed: DiffLine = { kind: "removed", text: "old", number: 9 };
const added: DiffLine = { kind: "added", text: "new", number: 3 };

test("a comment names the file's present lines, and quotes the diff", () => {
  const lines: DiffLine[] = [removed, added, { kind: "kept", text: "same", number: 4 }];
  expect(writeComment(excerptOf("a.ts", lines), "Why?\n")).toBe("a.ts, lines 3 to 4:\n> -old\n> +new\n>  same\nWhy?");
  expect(excerptOf("a.ts", [removed]).place).toBe("a.ts, removed line 9");
});

test("a comment's numbers follow its lines, and stay if those have gone", () => {
  const file = (letters: string) =>
    [...letters].map((text, index): DiffLine => ({ kind: "added", text, number: index + 1 }));
  const lines = file("abcd");
  const excerpt = { ...excerptOf("a.ts", lines.slice(1, 3)), ends: endsOf(lines, [1, 2]) };
  expect(renumbered(excerpt, file("xyabcd")).place).toBe("a.ts, lines 4 to 5");
  expect(renumbered(excerpt, file("abxcd")).place).toBe("a.ts, lines 2 to 4");
  expect(renumbered(excerpt, file("abcdx"))).toBe(excerpt);
  expect(renumbered(excerpt, file("ad"))).toBe(excerpt);
});

test.each([
  ["a b/c d.txt", "a b/c d.txt"],
  ["a\u202Etxt.exe", "a‹U+202E›txt.exe"],
  ["a\nb", "a‹U+000A›b"],
  [" a/b  c ", "‹U+0020›a/b‹U+0020›‹U+0020›c‹U+0020›"],
])("the file %j is named %j", (path, name) => expect(excerptOf(path, [added]).place).toBe(`${name}, line 3`));
