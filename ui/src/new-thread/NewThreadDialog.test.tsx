import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Dialogs } from "../parts/overlays/dialogs";
import { engine } from "../testing/engine";
import { anAgent, aThread } from "../testing/fixtures";
import { startNewThread } from "./NewThreadDialog";

const press = (name: string) => user.click(screen.getByRole("button", { name }));

test("a terminal session opens with a mode that its agent can keep", async () => {
  render(<Dialogs />);
  await act(() => startNewThread("/project"));
  const codex = anAgent({ agent: "codex", name: "Codex", accessModes: ["plan", "ask", "full"] });
  await engine.answer("agent/list", { agents: [anAgent({ problem: "install it" }), codex] });
  expect(
    screen.getByRole("radio", { name: "Claude Code", description: "Not set up. Settings says why." }).disabled,
  ).toBe(true);
  expect(screen.queryByRole("radio", { name: "Edit freely" })).toBeNull();

  await press("Open a terminal session");
  await engine.answer("session/list", { sessions: ["new", "old"].map((id) => ({ id, title: id, usedAt: 0 })) });
  await user.click(screen.getByRole("radio", { name: "old" }));
  await press("Open a copy");
  const params = await engine.answer("session/import", aThread());
  expect(params).toEqual({ agent: "codex", folder: "/project", sessionId: "old", access: "ask" });
  await engine.answer("thread/list", { threads: [aThread()] });
  expect(screen.queryByRole("dialog")).toBeNull();
});
