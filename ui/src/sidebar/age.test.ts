import { expect, test } from "vitest";
import { formatAge } from "./age";

test("an age is given in its largest unit, and a time to come is now", () => {
  const minutes = [-5, 0.9, 59, 60, 60 * 47, 1440 * 13, 1440 * 61, 1440 * 400];
  expect(minutes.map((each) => formatAge(each * 60_000)).join(" ")).toBe("now now 59m 1h 1d 1w 2mo 1y");
});
