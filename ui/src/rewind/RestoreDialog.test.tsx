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
    previewId: "first",
  });
});

test("Discard has no way past another thread's work", async () => {
  render(<Dialogs />);
  act(() => showRestore(aThread()));
  await (await engine.take("restore/preview")).refuse("sharedFolder", "“Docs” worked here since");
  expect(screen.getByRole("alert").textContent).toBe("“Docs” worked here sinceTry again");
});
