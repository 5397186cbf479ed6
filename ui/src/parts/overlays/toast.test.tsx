import { act, render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { showDialog } from "./dialogs";
import { showToast, ToastDock, Toaster } from "./toast";

test("a toast floats only over the dialog that it came in", () => {
  const places = [render(<ToastDock />), render(<Toaster />)];
  const shown = () => places.map(({ container }) => container.textContent);
  let close = () => {};
  act(() => showToast({ text: "Older." }));
  act(() =>
    showDialog((closeIt) => {
      close = closeIt;
      return null;
    }),
  );
  expect(shown()).toEqual(["Older.", ""]);
  act(() => showToast({ text: "Newer.", action: { label: "Undo", run() {} } }));
  expect(shown()).toEqual(["", "Newer."]);
  act(close);
  expect([shown(), screen.getAllByRole("button").length]).toEqual([["Newer.Undo", ""], 2]);
});
