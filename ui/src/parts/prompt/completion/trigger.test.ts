import { expect, test } from "vitest";
import { complete, findTrigger } from "./trigger";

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

test.each([
  ["see @a.|, then", "see @a.ts, |then"],
  ["see @a|.tsx, then", "see @a.ts, |then"],
  ["see @a|.", "see @a.ts. |"],
  ["(see @a|). Then", "(see @a.ts). |Then"],
  ["看 @a|，然后", "看 @a.ts， |然后"],
  ["@a|\nnext", "@a.ts |\nnext"],
])("completing %j keeps what follows the name", (marked, expected) => {
  const typed = marked.replace("|", "");
  const { text, caret } = complete(typed, findTrigger(typed, marked.indexOf("|")), "@a.ts");
  expect(`${text.slice(0, caret)}|${text.slice(caret)}`).toBe(expected);
});
