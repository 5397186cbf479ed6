import { act, render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { Dialogs } from "../parts/overlays/dialogs";
import { Toaster } from "../parts/overlays/toast";
import { engine } from "../testing/engine";
import { aFile } from "../testing/fixtures";
import { undoRewind } from "./undo";

const plan = {
  files: [aFile("a.txt")],
  folders: [],
  conflicts: [],
  warnings: [],
  editedSince: [],
  skipped: [],
  ends: [],
};

test("two quick requests undo one rewind", async () => {
  undoRewind("thread");
  undoRewind("thread");
  await engine.answer("rewind/previewUndo", plan);
  await engine.answer("rewind/undo", plan);
  await engine.answer("rewind/previewBringBack", { ...plan, turns: 0, changesSlate: false });
  expect(engine.untaken()).toEqual([]);
});

test.each([
  [{ changesSlate: true, asFork: false }, true],
  [{ changesSlate: false, asFork: false }, false],
  [{ changesSlate: true, asFork: true }, false],
])("after it, with %j left, Bring back is offered: %s", async (rest, offered) => {
  render(<Toaster />);
  act(() => void undoRewind("thread"));
  await engine.answer("rewind/previewUndo", plan);
  await engine.answer("rewind/undo", plan);
  await engine.answer("rewind/previewBringBack", { ...plan, turns: 0, ...rest });
  expect(screen.getByRole("status").textContent).toContain("The files are as they were before the rewind.");
  expect(screen.queryByRole("button", { name: "Bring back" }) !== null).toBe(offered);
});

test("it asks before ending background work", async () => {
  render(<Dialogs />);
  act(() => void undoRewind("thread"));
  await engine.answer("rewind/previewUndo", { ...plan, ends: ["npm run dev"] });
  await engine.answer("rewind/previewUndo", { ...plan, ends: ["npm run dev"] });
  expect(screen.getByRole("dialog").textContent).toContain("npm run dev");
  expect(engine.untaken()).toEqual([]);
});

test.each([
  [undefined, "the restore"],
  ["discard", "Discard"],
] as const)("what was no rewind is not called one, with the toast of %s", async (offered, name) => {
  const { container } = render(<Toaster />);
  act(() => void undoRewind("thread", offered));
  await engine.answer("rewind/previewUndo", { ...plan, cause: "restore" });
  expect(await engine.answer("rewind/undo", plan)).toMatchObject({ keepProcesses: true });
  expect(container.textContent).toBe(`The files are as they were before ${name}.`);
});
