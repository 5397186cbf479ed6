import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { Item, Turn } from "../api/generated";
import { engine } from "../testing/engine";
import { anItem, aTurn } from "../testing/fixtures";
import { TurnView } from "./TurnView";

function show(turn: Turn, previous?: Turn) {
  return render(<TurnView turn={turn} previous={previous} latest={false} script={false} />).container;
}

const holding = (content: Item) => aTurn(1, { status: "running", items: [anItem(content, { requestId: "request" })] });
const approval = { type: "approval", title: "Run this command?", detail: "rm -r build" };

test.each([
  ["Allow", true],
  ["Deny", false],
])("%s answers an approval, which shows what would run", async (name, allow) => {
  expect(show(holding({ ...approval, state: "pending" })).textContent).toContain("rm -r build");
  await user.dblClick(screen.getByRole("button", { name }));
  expect(await engine.answer("request/answer", {})).toEqual({ requestId: "request", allow });
  expect(engine.untaken()).toEqual([]);
});

test.each([
  ["allowed", "Allowed"],
  ["denied", "Denied"],
  ["withdrawn", "Not answered"],
])("an approval that is %s asks no more", (state, label) => {
  expect(show(holding({ ...approval, state })).textContent).toContain(label);
  expect(screen.queryByRole("button")).toBeNull();
});

test("a tool call is folded until it is opened", async () => {
  const page = show(
    holding({ type: "tool", name: "Bash", summary: "npm test", input: "", output: "3 passed", state: "done" }),
  );
  expect(page.textContent).not.toContain("3 passed");
  await user.click(screen.getByText("npm test"));
  await screen.findByText("3 passed");
});

test("why a turn has no checkpoint is spelled out once in a run of such turns", () => {
  const lost = { hasCheckpoint: false, checkpointProblem: "the disk is nearly full" };
  expect(show(aTurn(2, lost), aTurn(1)).textContent).toContain("the disk is nearly full");
  expect(show(aTurn(3, lost), aTurn(2, lost)).textContent).toMatch(/No checkpoint$/);
});
