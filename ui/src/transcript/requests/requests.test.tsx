import { cleanup, fireEvent, render, screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { afterEach, expect, test } from "vitest";
import type { Item } from "../../api/generated";
import { forgetKeptOf, keptAt } from "../../parts/drafts/kept";
import { engine } from "../../testing/engine";
import { anItem } from "../../testing/fixtures";
import { ItemView } from "../ItemView";

const requestId = "request";
const view = (item: Item, id = requestId) => (
  <ItemView key={id} threadId="thread" item={anItem(item, { requestId: id })} streaming={false} />
);
const show = (item: Item) => render(view(item)).container;
const readable = () => waitFor(() => expect(document.querySelector("[aria-disabled=true]")).toBeNull());
const press = (name: string) => readable().then(() => user.click(screen.getByRole("button", { name })));
afterEach(() => forgetKeptOf("thread"));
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
  ["Always allow in this thread", { allow: true, always: true }],
  ["Always allow in this project", { allow: true, always: true, project: true }],
  ["Deny", { allow: false }],
])("%s answers an approval once, which shows what would run", async (name, answer) => {
  expect(show({ ...approval, always: "rm, in this thread", forProject: "commands like rm" }).textContent).toMatch(
    /rm -r build.*rm, in this thread.*Allows commands like rm/,
  );
  await readable();
  await user.dblClick(screen.getByRole("button", { name }));
  expect([await answered(), engine.untaken()]).toEqual([{ requestId, ...answer }, []]);
});

test("Enter in the message denies with it, and always is offered only where it can be kept", async () => {
  show({ ...approval, always: null });
  expect(screen.queryByRole("button", { name: /Always allow/ })).toBeNull();
  await readable();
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
  await readable();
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
  await press("Allow");
  await (await engine.take("request/answer")).refuse("notFound", "no such request is open");
  expect(screen.queryByRole("alert")).toBeNull();
});

test("a request that takes another's place cannot be answered at once, and gets the focus but not on a button", async () => {
  const { rerender } = render([view(approval), view(approval, "second")]);
  await readable();
  await user.click(screen.getAllByRole("button", { name: "Allow" })[0]);
  expect(await answered()).toEqual({ requestId, allow: true });
  rerender([view(approval, "second"), view(approval, "third")]);
  for (const button of screen.getAllByRole("button")) fireEvent.click(button);
  await waitFor(() => expect(document.activeElement).toBe(screen.getAllByRole("region")[0]));
  await readable();
  await user.keyboard("{Enter}");
  expect(engine.untaken()).toEqual([]);
});

test("what was entered is there again until the answer is taken", async () => {
  show(questions);
  await user.click(screen.getByRole("radio", { name: "Blue" }));
  await user.type(screen.getAllByRole("textbox")[1], "Teal");
  cleanup();
  show(questions);
  await press("Answer");
  expect(await engine.answer("request/answer", {})).toMatchObject({ answers: [["Blue"], ["Teal"]] });
  expect(keptAt(`thread request ${requestId}`)).toBeUndefined();
});

test.each([
  ["Use mcp__respool__slate_read?", "Read the slate?"],
  ["A subagent asks: Use respool_thread_start?", "A subagent asks: Start a sub-thread?"],
  ["Allow respool-thread_list: thread_list?", "List the sub-threads?"],
  ["Edit respool_slate_read?", "Edit respool_slate_read?"],
])("the title %s reads %s", (title, words) => {
  show({ ...approval, title });
  expect(screen.getByRole("heading").textContent).toBe(words);
});

test("a colour code in a command is spelt out", () => {
  expect(show({ ...approval, detail: "ls \x1b[8m" }).textContent).toContain("ls ‹U+001B›[8m");
});
