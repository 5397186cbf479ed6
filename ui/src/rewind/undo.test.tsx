import { act, render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { Dialogs } from "../parts/overlays/dialogs";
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
  expect(engine.untaken()).toEqual([]);
});

test("it asks before ending background work", async () => {
  render(<Dialogs />);
  act(() => void undoRewind("thread"));
  await engine.answer("rewind/previewUndo", { ...plan, ends: ["npm run dev"] });
  await engine.answer("rewind/previewUndo", { ...plan, ends: ["npm run dev"] });
  expect(screen.getByRole("dialog").textContent).toContain("npm run dev");
  expect(engine.untaken()).toEqual([]);
});
