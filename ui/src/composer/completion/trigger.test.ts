import { expect, test } from "vitest";
import { findTrigger } from "./trigger";

test.each([
  ["/|", { sign: "/", query: "", start: 0, end: 1 }],
  ["fix\n@sr|c now", { sign: "@", query: "sr", start: 4, end: 8 }],
  ["@types/no|", { sign: "@", query: "types/no", start: 0, end: 9 }],
  ["me@example|", undefined],
  ["/usr/bin|", undefined],
  ["see /tmp|", undefined],
  ["@done |", undefined],
  ["|@a", undefined],
])("the trigger in %j", (marked, expected) => {
  expect(findTrigger(marked.replace("|", ""), marked.indexOf("|"))).toEqual(expected);
});
