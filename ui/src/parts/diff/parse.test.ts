import { expect, test } from "vitest";
import { parseDiff } from "./parse";

const read = (...lines: string[]) =>
  parseDiff(`${lines.join("\n")}\n`).map(({ path, change, lines }) => [
    change ? `${path} (${change})` : path,
    ...lines.map(({ kind, number, text }) => `${number ?? "?"} ${kind} ${text}`),
  ]);

test("files and hunks are told apart, and lines numbered", () => {
  const edited = ["--- a/x", "+++ b/x", "@@ -4,2 +4,2 @@", " a", "-b", "+c", "@@ -9 +9,0 @@ fn f", "-d"];
  expect(read("diff --git a/x b/x", ...edited, "--- /dev/null", "+++ y", "@@ -0,0 +1 @@", "+e")).toEqual([
    ["x", "4 kept a", "5 removed b", "5 added c", "? gap fn f", "9 removed d"],
    ["y (new)", "1 added e"],
  ]);
});

test("changed lines that look like a header stay lines", () => {
  expect(read("--- q", "+++ q", "@@ -1 +1 @@", "--- old", "+++ new")).toEqual([
    ["q", "1 removed -- old", "1 added ++ new"],
  ]);
});

test("a diff that was cut short keeps its note, and claims no numbers after it", () => {
  expect(read("@@ -0,0 +1,900 @@", "+a", "[… 9 kB left out …]", "+z")).toEqual([
    ["", "1 added a", "? note [… 9 kB left out …]", "? added z"],
  ]);
});
