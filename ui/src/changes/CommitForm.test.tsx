import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Toaster } from "../parts/overlays/toast";
import { useThreads } from "../parts/threads/store";
import { engine } from "../testing/engine";
import { aThread } from "../testing/fixtures";
import { CommitForm } from "./CommitForm";

test("a commit can be stopped, except while that would stop a turn", async () => {
  const stop = () => screen.queryByRole("button", { name: "Stop" });
  useThreads.setState({ threads: [aThread({ working: true })] });
  render(<CommitForm threadId="thread" paths={["a"]} all={["a"]} onTick={() => {}} onCommitted={() => {}} />);
  await user.type(screen.getByRole("textbox"), "Mend it");
  await user.click(screen.getByRole("button", { name: "Commit 1 file" }));
  expect(stop()).toBeNull();

  act(() => useThreads.setState({ threads: [aThread()] }));
  await user.click(screen.getByRole("button", { name: "Stop" }));
  expect(await engine.answer("turn/stop", {})).toEqual({ threadId: "thread" });
  await (await engine.take("changes/commit")).refuse("stopped", "it was stopped");
  expect(screen.getByRole("alert").dataset.tone).toBe("info");
  expect(stop()).toBeNull();
});

test("a commit that fails after the user has left says so, and its message is still there", async () => {
  const form = <CommitForm threadId="left" paths={["a"]} all={["a"]} onTick={() => {}} onCommitted={() => {}} />;
  const { rerender } = render(form);
  await user.type(screen.getByRole("textbox"), "Mend it");
  await user.click(screen.getByRole("button", { name: "Commit 1 file" }));
  rerender(<Toaster />);
  await (await engine.take("changes/commit")).refuse("internal", "the hook refused");
  expect(screen.getByRole("status").textContent).toContain("The commit did not finish. The hook refused.");
  rerender(form);
  expect(screen.getByRole<HTMLTextAreaElement>("textbox").value).toBe("Mend it");
});
