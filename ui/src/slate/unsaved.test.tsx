import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { draftOf } from "../parts/drafts/store";
import { engine } from "../testing/engine";
import { connected, down } from "../testing/fixtures";
import { SlatePanel } from "./SlatePanel";
import { followUnsavedTexts } from "./unsaved";
import { useSlate } from "./useSlate";

followUnsavedTexts();
const holding = (value: string) => ({ blocks: [{ type: "input", id: "note", label: "Note", value }], running: [] });
const stored = () => Object.values(JSON.parse(localStorage.getItem("unsaved-slate-texts")).state);
const failRead = async () => (await engine.take("slate/read")).refuse("unreachable", "no link");

function View({ threadId }: { threadId: string }) {
  const { open, live } = useSlate(threadId);
  return open && <SlatePanel live={live} />;
}

async function typeAndLeave(threadId: string, code: string) {
  const { unmount } = render(<View threadId={threadId} />);
  await engine.answer("slate/read", holding("old"));
  await user.type(screen.getByRole("textbox"), "!");
  await (await engine.take("slate/input")).refuse(code, "no link");
  await engine.list(down("local"));
  await failRead();
  unmount();
  expect(stored()).toMatchObject([{ text: "old!" }]);
}

test("a slate and its unsent text are there on coming back, and the text is saved with the link", async () => {
  await typeAndLeave("unsent", "unreachable");
  const { container } = render(<View threadId="unsent" />);
  await failRead();
  expect([screen.getByRole("textbox").value, container.textContent]).toEqual(["old!", expect.stringContaining("Kept")]);
  await engine.list(connected("local", 2));
  await engine.answer("slate/read", holding("old"));
  expect(await engine.answer("slate/input", holding("old!"))).toMatchObject({ value: "old!" });
  expect([screen.getByRole("textbox").value, stored(), draftOf("unsent")]).toEqual(["old!", [], ""]);
  expect(container.textContent).not.toContain("link");
});

test.each([
  ["old", ["slate/input"], ""],
  ["old!", [], ""],
  ["another's", [], "old!"],
])("a text that may have been sent, where the host has %s", async (held, sent, draft) => {
  await typeAndLeave(held, "linkLost");
  await engine.list(connected("local", 2));
  await engine.answer("slate/read", holding(held));
  expect([engine.untaken(), draftOf(held)]).toEqual([sent, draft]);
  if (sent.length > 0) await engine.answer("slate/input", holding("old!"));
  expect(stored()).toEqual([]);
});
