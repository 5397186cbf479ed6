import { expect, test } from "vitest";
import { aThread } from "../../testing/fixtures";
import { drawable } from "./summaries";

test("a row from an older host is given the fields that it lacks", () => {
  const old = aThread({
    branch: undefined,
    lines: undefined,
    heldPrompts: undefined,
    hasCutTurns: undefined,
    canBringBack: true,
  });
  expect(drawable([old])).toMatchObject([
    { branch: null, lines: { added: 0, removed: 0 }, heldPrompts: 0, hasCutTurns: true },
  ]);
});
