import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { Item } from "../../api/generated";
import { engine } from "../../testing/engine";
import { anItem } from "../../testing/fixtures";
import { ItemView } from "../ItemView";

const requestId = "request";
const show = (item: Item) =>
  render(<ItemView computer="local" item={anItem(item, { requestId })} streaming={false} />).container;
const press = (name: string) => user.click(screen.getByRole("button", { name }));
const answered = async () => (await engine.take("request/answer")).params;

const approval = { type: "approval", title: "Run it?", detail: "rm -r build", format: "text", state: "pending" };
const choices = ["Red", "Blue"].map((label) => ({ label, description: "" }));
const questions = {
  type: "questions",
  questions: [
    { text: "Which one?", choices, multiple: false, takesText: true },
    { text: "Which others?", choices, multiple: true, takesText: true },
  ],
  answers: [],
  state: "pending",
};

test.each([
  ["Allow once", { allow: true }],
  ["Always allow", { allow: true, always: true }],
  ["Deny", { allow: false }],
])("%s answers an approval once, which shows what would run", async (name, answer) => {
  expect(show({ ...approval, always: "rm, in this thread" }).textContent).toMatch(/rm -r build.*rm, in this thread/);
  await user.dblClick(screen.getByRole("button", { name }));
  expect([await answered(), engine.untaken()]).toEqual([{ requestId, ...answer }, []]);
});

test("Enter in the message denies with it, and always is offered only where it can be kept", async () => {
  show({ ...approval, always: null });
  expect(screen.queryByRole("button", { name: "Always allow" })).toBeNull();
  await user.type(screen.getByRole("textbox", { name: "What to do instead" }), "keep it{Enter}");
  expect(await answered()).toEqual({ requestId, allow: false, message: "keep it" });
});

test.each(["diff", "plan"])("markup in a %s stays text", (format) => {
  const page = show({ ...approval, format, detail: "+<img src=x>" });
  expect([page.querySelector("img"), page.textContent]).toEqual([null, expect.stringContaining("<img src=x>")]);
});

test.each([
  [{ ...approval, state: "allowed" }, "Allowed"],
  [{ ...approval, state: "allowedAlways" }, "Always allowed"],
  [{ ...approval, state: "denied" }, "Denied"],
  [{ ...approval, state: "withdrawn" }, "Not answered"],
  [{ ...questions, state: "allowed", answers: [["Red"], ["Red", "Blue"]] }, "Which others? Red, Blue"],
  [{ ...questions, state: "denied" }, "Which one? Skipped"],
])("a settled request asks no more (%#)", (item, words) => {
  expect(show(item).textContent).toContain(words);
  expect(screen.queryByRole("button")).toBeNull();
});

test("typed words replace a single choice, and join several", async () => {
  show(questions);
  const [single, several] = screen.getAllByRole("textbox");
  await user.click(screen.getByRole("radio", { name: "Red" }));
  await user.type(single, "Green ");
  expect(screen.getByRole("button", { name: "Answer" }).disabled).toBe(true);
  for (const name of ["Red", "Blue", "Red"]) await user.click(screen.getByRole("checkbox", { name }));
  await user.type(several, "Teal{Enter}");
  expect(await answered()).toEqual({ requestId, allow: true, answers: [["Green"], ["Blue", "Teal"]] });
});

test("questions can be skipped", async () => {
  show(questions);
  await press("Skip");
  expect(await answered()).toEqual({ requestId, allow: false });
});

test("losing the race to another window is no error", async () => {
  show({
    type: "approval",
    title: "Run it?",
    detail: "ls",
    format: "text",
    always: null,
    warning: null,
    state: "pending",
  });
  await user.click(screen.getByRole("button", { name: "Allow" }));
  await (await engine.take("request/answer")).refuse("notFound", "no such request is open");
  expect(screen.queryByRole("alert")).toBeNull();
});
