import { expect, test } from "vitest";
import { spellOutInvisible } from "./invisible";

test("what hides or reorders text is spelled out, and emoji stay whole", () => {
  expect(spellOutInvisible("rm\u202e\u061c\u{e0041}\r")).toBe("rm‹U+202E›‹U+061C›‹U+E0041›‹U+000D›");
  expect(spellOutInvisible("👩\u200d💻 ❤\ufe0f\n\t")).toBe("👩\u200d💻 ❤\ufe0f\n\t");
});
