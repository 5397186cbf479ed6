import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { afterEach, expect, test } from "vitest";
import { Dialogs } from "../parts/overlays/dialogs";
import { useDialogs } from "../parts/overlays/stack";
import { Toaster } from "../parts/overlays/toast";
import { useThreads } from "../parts/threads/store";
import { engine } from "../testing/engine";
import { aFile, aPlan, aThread } from "../testing/fixtures";
import { showBringIn } from "./BringInDialog";
import { undoRewind } from "./undo";

const worktree = { root: "/trees/inner", branch: "inner", origin: "/trees/outer", nested: true };
const thread = aThread({ folder: worktree.root, worktree });
const text = () => screen.getByRole("dialog").textContent;
const apply = () => screen.getByRole<HTMLButtonElement>("button", { name: "Apply" });

function open(show: () => unknown = () => showBringIn(thread)) {
  useThreads.setState({ threads: [thread] });
  render(<Dialogs />);
  render(<Toaster />);
  act(() => void show());
}

afterEach(() => act(() => useDialogs.setState({ stack: [] })));

test("it names the real destination and what stays behind, but no folder that only comes with a file", async () => {
  open();
  const plan = aPlan({
    files: [aFile("src/deep/new.ts", { action: "bringBack" }), aFile("bin/run")],
    folders: ["bin", "empty", "src", "src/deep"],
    skipped: [{ path: ".env", reason: "git ignores it" }],
  });
  await engine.answer("worktree/previewBringIn", plan);
  expect(text()).toMatch(/^Apply to “outer”.*2 folders made, removed or given other permissionsbinempty/);
  expect(text()).toContain("Left out.envgit ignores it");
  expect(text()).not.toContain("main folder");
  await user.click(apply());
  await engine.answer("worktree/bringIn", plan);
  expect(screen.getByRole("status").textContent).toContain("2 files changed in the worktree “outer”.");
});

test("with nothing to apply it cannot be confirmed", async () => {
  open();
  await engine.answer("worktree/previewBringIn", aPlan());
  expect(apply().disabled).toBe(true);
});

test("keeping a file that collides is said to be final, and is reason enough to confirm", async () => {
  open();
  await engine.answer("worktree/previewBringIn", aPlan({ conflicts: ["a"] }));
  expect(text()).toContain("a later Apply does not offer this change again");
  await user.click(screen.getByRole("radio", { name: "Keep as it is" }));
  await engine.answer("worktree/previewBringIn", aPlan());
  expect(apply().disabled).toBe(false);
});

test("undoing it speaks of Apply and its destination, and marks only what was edited since", async () => {
  open(() => undoRewind(thread.id));
  const files = ["edited", "untouched"].map((path) => aFile(path, { outsideTurns: true }));
  const plan = { ...aPlan({ files, span: { folder: worktree.origin } }), cause: "restore", editedSince: ["edited"] };
  await engine.answer("rewind/previewUndo", plan);
  await engine.answer("rewind/previewUndo", plan);
  expect(text()).toMatch(/^Undo Apply\?.*All of the worktree “outer” returns/);
  expect(text()).not.toContain("rewind");
  expect(screen.getAllByText("edited, not by a turn")).toHaveLength(1);
  await user.click(screen.getByRole("button", { name: "Undo" }));
  await engine.answer("rewind/undo", plan);
  expect(screen.getByRole("status").textContent).toBe(
    "The files in the worktree “outer” are as they were before Apply.",
  );
});
