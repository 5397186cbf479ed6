import { act, fireEvent, render, screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { shieldComposition } from "../lib/keys";
import { Dialog } from "./Dialog";
import { Dialogs, handOver, showDialog } from "./dialogs";
import { useDialogs } from "./stack";

beforeEach(() => useDialogs.setState({ stack: [] }));

function open(title: string, next?: () => void) {
  showDialog((close) => (
    <Dialog title={title} confirm={{ label: `Confirm ${title}`, run: next ?? close }} onClose={close}>
      <input aria-label={title} data-initial-focus />
    </Dialog>
  ));
}

test("a dialog that handed over stays after a cancel, and goes with a confirmation", async () => {
  render(<Dialogs />);
  act(() => open("list", () => handOver(() => open("question"))));
  await user.keyboard("{Enter}{Escape}");
  await waitFor(() => expect(document.activeElement).toBe(screen.getByRole("textbox", { name: "list" })));
  await user.keyboard("{Enter}");
  await user.click(screen.getByRole("button", { name: "Confirm question" }));
  expect(screen.queryAllByRole("dialog", { hidden: true })).toEqual([]);
});

test("the keys that end a composition neither close a dialog nor submit it", async () => {
  window.addEventListener("keydown", shieldComposition, { capture: true });
  onTestFinished(() => window.removeEventListener("keydown", shieldComposition, { capture: true }));
  render(<Dialogs />);
  act(() => open("name"));
  const field = screen.getByRole("textbox");
  fireEvent.keyDown(field, { key: "Escape", isComposing: true });
  const submits = fireEvent.keyDown(field, { key: "Enter", keyCode: 229 });
  expect([field.isConnected, submits]).toEqual([true, false]);
  await user.keyboard("{Escape}");
  expect(field.isConnected).toBe(false);
});

test("an Enter that is held confirms once, and sends nothing after the dialog", async () => {
  const [confirm, behind] = [vi.fn(), vi.fn()];
  render(<Dialogs />);
  render(<textarea onKeyDown={behind} />);
  const composer = screen.getByRole("textbox");
  act(() => open("name", confirm));
  expect(fireEvent.keyDown(screen.getByRole("textbox"), { key: "Enter", repeat: true })).toBe(false);
  await user.keyboard("{Enter>4}");
  fireEvent.keyDown(composer, { key: "Enter", repeat: true });
  expect([confirm.mock.calls.length, behind.mock.calls.length]).toEqual([1, 0]);
  fireEvent.keyDown(composer, { key: "Enter" });
  expect(behind).toHaveBeenCalledOnce();
});

test.each([
  ["", true],
  ["{Tab}", false],
])("choices that come late get the focus unless the user has moved it (%j)", async (keys, focused) => {
  const asking = (isKnown: boolean) => (
    <Dialog title="Late" onClose={() => {}}>
      {isKnown && <input type="radio" aria-label="First" defaultChecked />}
    </Dialog>
  );
  const { rerender } = render(asking(false));
  if (keys) await user.keyboard(keys);
  rerender(asking(true));
  expect(document.activeElement === screen.getByRole("radio")).toBe(focused);
});

test("the dialog below gets the focus back even if what opened the upper one has gone", async () => {
  render(<Dialogs />);
  act(() => open("list", () => open("question")));
  const opener = screen.getByRole("textbox", { name: "list" });
  await user.keyboard("{Enter}");
  opener.remove();
  await user.keyboard("{Escape}");
  await waitFor(() => expect(document.activeElement).toBe(screen.getByRole("dialog", { name: "list" })));
});

test("the dialog below keeps the focus if what opened the upper one goes just after getting it back", async () => {
  const list = (asks: boolean) => (
    <>
      <Dialog title="list" onClose={() => {}}>
        {asks && (
          <button type="button" onClick={() => open("question")}>
            Ask
          </button>
        )}
      </Dialog>
      <Dialogs />
    </>
  );
  const { rerender } = render(list(true));
  const opener = screen.getByRole("button", { name: "Ask" });
  await user.click(opener);
  rerender(list(true));
  await user.keyboard("{Escape}");
  await waitFor(() => expect(document.activeElement).toBe(opener));
  rerender(list(false));
  await waitFor(() => expect(document.activeElement).toBe(screen.getByRole("dialog", { name: "list" })));
});
