import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test } from "vitest";
import { ACTIONS } from "../app/actions";
import { actionWith, resetKeys } from "../parts/actions/bindings";
import { registerActions } from "../parts/actions/registry";
import { chordOf, chordProblem } from "../parts/lib/chord";
import { KeysDialog } from "./KeysDialog";

beforeEach(() => {
  registerActions(ACTIONS);
  resetKeys();
});

test.each(["id", "title", "key"] as const)("no two actions have the same %s", (field) => {
  const values = ACTIONS.map((action) => action[field]);
  expect(values.filter((value, index) => values.indexOf(value) !== index)).toEqual([]);
});

test("every default key is written as a press is read, and could be chosen", () => {
  const written = /^(Mod\+)?(Alt\+)?((Shift\+)?[A-Z]\w*|[^a-zA-Z+=])$/;
  expect(ACTIONS.filter(({ key }) => !written.test(key) || chordProblem(key))).toEqual([]);
});

test.each<[string, KeyboardEventInit, string]>([
  ["Dvorak", { key: "k", code: "KeyV", ctrlKey: true }, "Mod+K"],
  ["Russian", { key: "л", code: "KeyK", ctrlKey: true }, "Mod+K"],
  ["Russian", { key: "б", code: "Comma", ctrlKey: true }, "Mod+,"],
  ["German", { key: "/", code: "Digit7", ctrlKey: true, shiftKey: true }, "Mod+/"],
  ["French", { key: "à", code: "Digit0", ctrlKey: true }, "Mod+0"],
  ["US", { key: "=", code: "Equal", ctrlKey: true }, "Mod+Plus"],
  ["US", { key: "L", code: "KeyL", ctrlKey: true, shiftKey: true }, "Mod+Shift+L"],
  ["Mac", { key: "Dead", code: "KeyU", altKey: true }, "Alt+U"],
])("on a %s layout, %j is %s", (_, init, chord) => {
  expect(chordOf(new KeyboardEvent("keydown", init))).toBe(chord);
});

test("a key that types or edits text is refused, and Escape leaves the old one", async () => {
  let closed = false;
  render(<KeysDialog onClose={() => (closed = true)} />);
  await user.click(screen.getByRole("button", { name: "Undo last edit: Alt+U" }));
  await user.keyboard("x");
  expect(screen.getByRole("alert").textContent).toContain("Hold Ctrl or Alt");
  await user.keyboard("{Control>}v{/Control}");
  expect(screen.getByRole("alert").textContent).toContain("needed for editing");
  await user.keyboard("{Escape}");
  expect([closed, actionWith("Alt+U")?.title]).toEqual([false, "Undo last edit"]);
});

test("a clash is named before a key is taken, also on the way back to a default", async () => {
  render(<KeysDialog onClose={() => {}} />);
  await user.click(screen.getByRole("button", { name: "Time Machine: Alt+H" }));
  await user.keyboard("{Alt>}u{/Alt}");
  expect(screen.getByRole("alert").textContent).toContain("Alt+U is the key of “Undo last edit”");
  expect(actionWith("Alt+U")?.title).toBe("Undo last edit");
  await user.click(screen.getByRole("button", { name: "Use it here" }));
  expect([actionWith("Alt+U")?.title, actionWith("Alt+H")]).toEqual(["Time Machine", undefined]);

  await user.click(screen.getByRole("button", { name: "Reset Undo last edit to Alt+U" }));
  expect(screen.getByRole("alert").textContent).toContain("“Time Machine”");
  await user.click(screen.getByRole("button", { name: "Reset all keys" }));
  expect([actionWith("Alt+U")?.title, actionWith("Alt+H")?.title]).toEqual(["Undo last edit", "Time Machine"]);
});
