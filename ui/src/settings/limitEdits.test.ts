import { expect, test } from "vitest";
import { firstInvalid, parseLimit } from "./limitEdits";

test.each(["1.5", "1,5", "0", "-1", "1e9", "1e3", "", " ", "0x10", "100000001", "ten"])("“%s” is no limit", (text) => {
  expect(firstInvalid({ turnsKept: "2", daysKept: text, worktreeCopies: "" })).toBe("daysKept");
});

test("a limit can be typed as its default is shown", () => {
  expect(["1", " 30 ", "5,000", "100000000"].map(parseLimit)).toEqual([1, 30, 5000, 100_000_000]);
});
