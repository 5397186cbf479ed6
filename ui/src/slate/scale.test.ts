import { expect, test } from "vitest";
import { ticksFor } from "./scale";

test.each([
  [[12, 47, 31], true, [0, 20, 40, 60]],
  [[-3, 8], true, [-5, 0, 5, 10]],
  [[0.1, 0.3], false, [0.1, 0.2, 0.3]],
  [[980, 1005], false, [980, 990, 1000, 1010]],
  [[7, 7], false, [0, 5, 10]],
  [[], false, [0, 0.5, 1]],
  [[-1.7e308, 1.7e308], false, [-1.7e308, 1.7e308]],
  [[5e-324], true, [0, 5e-324]],
])("the axis for %j", (values, fromZero, ticks) => {
  expect(ticksFor(values, fromZero)).toEqual(ticks);
});
