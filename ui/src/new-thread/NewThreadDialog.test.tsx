import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Dialogs } from "../parts/overlays/dialogs";
import { followThreads } from "../parts/threads/store";
import { engine } from "../testing/engine";
import { anAgent, aThread, connected } from "../testing/fixtures";
import { startNewThread } from "./NewThreadDialog";

const press = (name: string) => user.click(screen.getByRole("button", { name }));

test("a terminal session opens with a mode that its agent can keep", async () => {
  followThreads();
  render(<Dialogs />);
  await act(() => startNewThread({ computer: "local", folder: "/project" }));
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

test("another computer has its own agents, and a picker that lists its folders", async () => {
  await engine.list(connected("local"), connected("ssh:box"));
  render(<Dialogs />);
  await act(() => startNewThread({ computer: "local", folder: "/project" }));
  await user.click(await screen.findByRole("radio", { name: "box" }));
  await engine.answer("agent/list", { agents: [anAgent({ agent: "shell", name: "Shell" })] }, "ssh:box");
  expect(screen.queryByRole("radio", { name: "Codex" })).toBeNull();
  expect(screen.getByLabelText("Folder").value).toBe("");

  await press("Choose…");
  const list = (path: string, folders: string[]) =>
    engine.answer("folder/list", { path, parent: "/", folders, hasMore: false }, "ssh:box");
  expect(await list("/me", [".cache", "app", "site"])).toEqual({ path: "~/" });
  expect(screen.getAllByRole("option").map(({ textContent }) => textContent)).toEqual(["Parent folder", "app", "site"]);
  await user.keyboard("{End}si{Tab}");
  expect(await list("/me/site", [])).toEqual({ path: "/me/site/" });
  await user.keyboard("{Enter}");
  await list("/me/site", []);
  await press("Create thread");
  expect((await engine.take("thread/create", "ssh:box")).params).toMatchObject({ folder: "/me/site", agent: "shell" });
});
