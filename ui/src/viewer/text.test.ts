import { expect, test } from "vitest";
import { followLine, layOut } from "./text";

test.each([
  ["a\r\n\nb", ["a", "", "b"]],
  ["a\n", ["a"]],
  ["\n", [""]],
])("%j has its lines", (text, lines) => expect(layOut(text).lines.map((line) => line.text)).toEqual(lines));

test("a long line takes several rows, which split no character", () => {
  const text = `a${"😀".repeat(2000)}`;
  const rows = layOut(text).rows.map(({ start, end }) => text.slice(start, end));
  expect(rows).toHaveLength(5);
  expect(rows.join("")).toBe(text);
  expect(rows.filter((row) => /\p{Surrogate}/u.test(row))).toEqual([]);
});

test.each([
  ["after it", "abcdXe", 2],
  ["before it", "XXabcde", 4],
  ["on both sides", "XabcdeX", 3],
  ["of the line itself", "abXde", 2],
  ["that removes it and the rest", "a", 0],
])("a line is followed through a change %s", (_, now, index) => {
  const linesOf = (letters: string) => layOut([...letters].join("\n")).lines;
  expect(followLine(linesOf("abcde"), linesOf(now), 2)).toBe(index);
});
