import { expect, test } from "vitest";
import type { DiffLine } from "../parts/diff/lines";
import { excerptOf, writeComment } from "./comment";

const removed: DiffLine = { kind: "removed", text: "old", number: 9 };
const added: DiffLine = { kind: "added", text: "new", number: 3 };

test("a comment names the file's present lines, and quotes the diff", () => {
  const lines: DiffLine[] = [removed, added, { kind: "kept", text: "same", number: 4 }];
  expect(writeComment(excerptOf("a.ts", lines), "Why?\n")).toBe("a.ts, lines 3 to 4:\n> -old\n> +new\n>  same\nWhy?");
  expect(excerptOf("a.ts", [removed]).place).toBe("a.ts, removed line 9");
});
