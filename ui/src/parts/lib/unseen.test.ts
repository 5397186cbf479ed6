import { expect, test } from "vitest";
import { spellOutUnseen } from "./unseen";

test("what hides or reorders text is spelled out, and emoji stay whole", () => {
  expect(spellOutUnseen("rm\u202e\u061c\u{e0041}\r")).toBe("rm‹U+202E›‹U+061C›‹U+E0041›‹U+000D›");
  expect(spellOutUnseen("👩\u200d💻 ❤\ufe0f\n\t")).toBe("👩\u200d💻 ❤\ufe0f\n\t");
});
