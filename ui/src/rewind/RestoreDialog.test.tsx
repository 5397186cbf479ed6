import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Dialogs } from "../parts/overlays/dialogs";
import { engine } from "../testing/engine";
import { aFile, aPlan, aThread } from "../testing/fixtures";
import { showRestore } from "./RestoreDialog";

const press = (name: string) => user.click(screen.getByRole("button", { name }));

test("a state is restored past another thread's work only once that plan has been seen", async () => {
  render(<Dialogs />);
  act(() => showRestore(aThread(), { id: "state", label: "Before the refactor" }));
  await (await engine.take("restore/preview")).refuse("sharedFolder", "“Docs” worked here since");
  await press("Take their work back too");
  expect(screen.getByRole("button", { name: "Restore" }).disabled).toBe(true);
  const plan = aPlan({ files: [aFile("a.txt")] });
  await engine.answer("restore/preview", plan);
  await press("Restore");
  expect(await engine.answer("restore/apply", plan)).toEqual({
    threadId: "thread",
    stateId: "state",
    despiteSharedFolder: true,
    keepProcesses: true,
    previewId: "first",
  });
});

test("Discard offers to leave another thread's files, and only once", async () => {
  render(<Dialogs />);
  act(() => showRestore(aThread()));
  const first = await engine.take("restore/preview");
  expect(first.params).toEqual({ threadId: "thread", others: "ifChanged", keepProcesses: true });
  await first.refuse("sharedFolder", "“Docs” changed a.txt");
  await press("Discard the rest");
  const second = await engine.take("restore/preview");
  expect(second.params).toEqual({ threadId: "thread", others: "keep", keepProcesses: true });
  await second.refuse("sharedFolder", "what “Docs” changed is not known");
  expect(screen.getByRole("alert").textContent).toBe("What “Docs” changed is not known.Try again");
  await press("Cancel");
});

test("ticking every file again does not widen a restore of some files to the folder", async () => {
  render(<Dialogs />);
  act(() => showRestore(aThread(), { id: "state", label: "Before" }, ["a", "z"]));
  await engine.answer("restore/preview", aPlan({ files: [aFile("a"), aFile("z")] }));
  await press("More choices");
  await user.click(screen.getByRole("checkbox", { name: "z" }));
  expect((await engine.answer("restore/preview", aPlan({ files: [aFile("a")] }))).paths).toEqual(["a"]);
  await user.click(screen.getByRole("checkbox", { name: "z" }));
  expect((await engine.take("restore/preview")).params.paths).toEqual(["a", "z"]);
});
