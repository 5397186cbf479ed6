import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { Block, Slate } from "../api/generated";
import { Dialogs } from "../parts/overlays/dialogs";
import { engine } from "../testing/engine";
import { liveSlate } from "./live";
import { SlatePanel } from "./SlatePanel";

const note: Block = { type: "input", id: "note", label: "Note" };
const go: Block = { type: "button", id: "go", label: "Go", action: { type: "command", command: "make" } };
const slate = { blocks: [note, go], running: [] };
const press = (name: string) => user.click(screen.getByRole("button", { name }));

async function show(shown: Slate = slate) {
  const live = liveSlate("thread");
  live.refresh();
  render(
    <>
      <SlatePanel live={live} />
      <Dialogs />
    </>,
  );
  await engine.answer("slate/read", shown);
}

test("a press waits for all that was typed before it", async () => {
  await show();
  await user.type(screen.getByRole("textbox"), "abc");
  await press("Go");
  expect(await engine.answer("slate/input", slate)).toMatchObject({ value: "a" });
  const rest = await engine.take("slate/input");
  expect(rest.params).toMatchObject({ value: "abc" });
  expect(engine.untaken()).not.toContain("slate/press");
  await rest.answer(slate);
  await engine.take("slate/press");
});

test("a text that is refused stays in its field", async () => {
  await show();
  await user.type(screen.getByRole("textbox"), "a");
  await user.tab();
  await (await engine.take("slate/input")).refuse("invalidParams", "a slate holds at most 256 KiB");
  await engine.answer("slate/read", slate);
  expect(screen.getByRole("alert").textContent).toContain("256 KiB");
  expect(screen.getByRole("textbox").value).toBe("a");
});

test("a command that changed behind its dialog cannot be approved from there", async () => {
  await show();
  await press("Go");
  await engine.answer("slate/press", { type: "needsApproval", command: "make" });
  await press("Approve and run");
  const params = await engine.answer("slate/press", { type: "needsApproval", command: "make clean" });
  expect(params).toEqual({ threadId: "thread", id: "go", approve: "make", ifHeld: "ahead" });
  expect(screen.getByRole("alert").textContent).toContain("Nothing ran");
  expect(screen.getByRole("button", { name: "Approve and run" }).disabled).toBe(true);
  await press("Cancel");
});

test("a command can be stopped after its button has gone", async () => {
  await show({ blocks: [], running: ["go"] });
  await press("Stop it");
  expect(await engine.answer("slate/stop", {})).toEqual({ threadId: "thread", id: "go" });
});

test("numbers stay as given, and progress is rounded but never up to done", async () => {
  const progress = (id: string, value: number, max?: number): Block => ({ type: "progress", id, value, max });
  const port: Block = { type: "figures", id: "port", items: [{ label: "Port", value: 54321 }] };
  await show({ blocks: [port, progress("a", 200 / 3), progress("b", 99.7), progress("c", 1 / 3, 2)], running: [] });
  expect(screen.getByRole("complementary").textContent).toBe("Port5432167%99%0.33 of 2");
});

test("a bar chart names every bar", async () => {
  const categories = Array.from({ length: 8 }, (_, index) => `packages/a-long-name-${index}`);
  const series = [{ name: "Size", values: categories.map((_, index) => index - 2) }];
  await show({ blocks: [{ type: "chart", id: "sizes", kind: "bar", categories, series }], running: [] });
  expect(screen.getByRole("img").textContent).toBe(categories.map((name, index) => name + (index - 2)).join(""));
});

test("a command that was cut off before it printed anything shows why", async () => {
  await show({ blocks: [{ type: "output", id: "out", text: "", problem: "it was cut off" }], running: [] });
  expect(screen.getByRole("note").textContent).toBe("It was cut off.");
});
