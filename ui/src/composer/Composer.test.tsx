import { fireEvent, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { engine } from "../testing/engine";
import { aThread } from "../testing/fixtures";
import { Composer } from "./Composer";

function open(id: string): HTMLTextAreaElement {
  render(<Composer thread={aThread({ id })} caption="Claude Code" onSend={() => {}} />);
  return screen.getByRole("textbox");
}

test("Enter sends, and Shift+Enter is a new line", async () => {
  const field = open("sending");
  await user.type(field, " {Enter}{Backspace}one{Shift>}{Enter}{/Shift}two{Enter}");
  expect((await engine.take("turn/start")).params).toEqual({ threadId: "sending", text: "one\ntwo" });
  expect(field.value).toBe("");
});

test("the Enter that ends a composition sends nothing", async () => {
  const field = open("composing");
  await user.type(field, "日本");
  fireEvent.keyDown(field, { key: "Enter", isComposing: true });
  fireEvent.keyDown(field, { key: "Enter", keyCode: 229 });
  expect(engine.untaken()).toEqual([]);
});

test("a refused prompt comes back, in front of what was typed since", async () => {
  const field = open("refused");
  await user.type(field, "first{Enter}second");
  await (await engine.take("turn/start")).refuse("folderUnavailable", "the folder is gone");
  expect(field.value).toBe("first\nsecond");
  expect(screen.getByRole("alert").textContent).toBe("the folder is gone");
});
