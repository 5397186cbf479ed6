import { expect, test } from "vitest";
import { aFile, aPlan } from "../testing/fixtures";
import { offered, toParams, withPick, withTicks } from "./selection";

test("no path is named that would take an unticked file with it", () => {
  const plan = aPlan({
    files: ["a", "was-a-file", "was-a-file/b", "new/c"].map((path) => aFile(path)),
    folders: [".", "new", "empty"],
  });
  expect(toParams(withTicks(offered(plan), ["was-a-file/b", "new/c"], false)).paths).toEqual(["a", "empty"]);
});

test("what a tick or a pick takes out of the plan is still offered", () => {
  const first = aPlan({ files: [aFile("a"), aFile("b")], conflicts: ["__proto__"] });
  const chosen = withPick(withTicks(offered(first), ["a"], false), "__proto__", "take");
  const next = offered(aPlan({ files: [aFile("__proto__"), aFile("b")] }), chosen);
  expect([next.files.map(({ path }) => path), next.collisions]).toEqual([["a", "b"], ["__proto__"]]);
  expect(JSON.stringify(toParams(next))).toBe('{"paths":["b","__proto__"],"picks":{"__proto__":"take"}}');
  expect(toParams(withTicks(next, ["a"], true)).paths).toBeUndefined();
});
