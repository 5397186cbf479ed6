import { act, cleanup, render, screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { PendingSetup, Project, Terminal } from "../api/generated";
import { forgetKeptOf } from "../parts/drafts/kept";
import { Dialogs } from "../parts/overlays/dialogs";
import { showTerminal, useTerminals } from "../parts/terminals/store";
import { engine } from "../testing/engine";
import { aThread } from "../testing/fixtures";
import { showProjectEditor } from "./ProjectEditor";
import { RunButtons } from "./RunButtons";
import { SetupNotice } from "./SetupNotice";

vi.mock("../parts/terminals/store", () => ({ showTerminal: vi.fn(), useDrawers: vi.fn(), useTerminals: vi.fn() }));

const thread = aThread();
const dev = { name: "dev", command: "npm run dev", approved: false };
const server = { id: "one", kind: "run", title: "dev", command: "npm run dev", ports: [], exit: null } as Terminal;
const read = (changes: Partial<Project> = {}) =>
  engine.answer("project/read", {
    path: "/project/respool.toml",
    text: "old",
    suggested: "hint",
    problem: null,
    setup: null,
    run: [dev],
    ...changes,
  });
const changed = () => engine.notify({ method: "folder/changed", params: { folder: "/project" } });
const button = (name: string) => screen.getByRole<HTMLButtonElement>("button", { name });
const press = (name: string) => user.click(button(name));
const field = () => screen.getByRole<HTMLTextAreaElement>("textbox");
const notice = (setup: Partial<PendingSetup>) => (
  <SetupNotice
    thread={aThread({
      setup: { state: "asks", command: "npm ci", asksEachTime: null, terminalId: null, problem: null, ...setup },
    })}
    hasTurns={false}
  />
);

beforeEach(() => {
  vi.mocked(showTerminal).mockClear();
  vi.mocked(useTerminals).mockReturnValue([]);
  render(<Dialogs />);
});
afterEach(async () => {
  await user.keyboard("{Escape}");
  act(() => forgetKeptOf("thread"));
});

test("a command is approved as the file has it now, and one that changes meanwhile does not run", async () => {
  render(<RunButtons thread={thread} />);
  await read({ run: [{ ...dev, approved: true }] });
  await press("Run dev");
  await read({ run: [{ ...dev, command: "<b>other</b>" }] });
  expect([screen.getByRole("dialog").querySelector("pre")?.textContent, engine.untaken()]).toEqual([
    "<b>other</b>",
    [],
  ]);
  await press("Approve and run");
  const running = await engine.take("project/run");
  expect(running.params).toEqual({ threadId: "thread", name: "dev", approve: "<b>other</b>" });
  await running.refuse("needsConfirming", "it has changed");
  expect(button("Approve and run").disabled).toBe(true);
});

test("a restart ends nothing before the new text is approved", async () => {
  vi.mocked(useTerminals).mockReturnValue([server]);
  render(<RunButtons thread={thread} />);
  await read();
  await press("Run a command");
  await user.click(screen.getByRole("menuitem", { name: "Restart dev" }));
  await read();
  expect(engine.untaken()).toEqual([]);
  await press("Approve and run");
  expect(await engine.answer("terminal/close", {})).toEqual({ terminalId: "one" });
  await engine.answer("project/run", { terminalId: "two" });
  expect(showTerminal).toHaveBeenCalledWith("thread", "two");
});

test("what runs can be stopped though the file is broken: first with Ctrl+C, then by force", async () => {
  vi.mocked(useTerminals).mockReturnValue([server]);
  render(<RunButtons thread={thread} />);
  await read({ run: [], problem: "respool.toml, line 2: no" });
  expect(button("Fix respool.toml").title).toBe("respool.toml, line 2: no.");
  await press("Stop dev");
  expect(await engine.answer("terminal/write", {})).toEqual({ terminalId: "one", data: "Aw==" });
  await press("Force stop dev");
  expect(await engine.answer("terminal/close", {})).toEqual({ terminalId: "one" });
});

test("an edit outlasts closing, and replaces a changed file only once that has been shown", async () => {
  act(() => showProjectEditor(thread));
  await read({ text: null });
  await user.type(field(), " mine");
  await press("Close");
  act(() => showProjectEditor(thread));
  await read({ text: null });
  await press("Save");
  const saving = await engine.take("project/write");
  expect(saving.params).toEqual({ threadId: "thread", text: "hint mine" });
  await saving.refuse("stalePreview", "it has changed");
  await read({ text: "theirs" });
  expect([field().value, button("Save").disabled]).toEqual(["hint mine", true]);
  expect(screen.getByRole("alert").textContent).toContain("theirs");
  await press("Go on with my text");
  await press("Save");
  expect(await engine.answer("project/write", {})).toEqual({ threadId: "thread", text: "hint mine", was: "theirs" });
  expect(screen.queryByRole("dialog")).toBeNull();
});

test("a setup is approved once by a double click, and not the moment that its text changes", async () => {
  render(notice({ asksEachTime: "remoteBase" }));
  await read({ setup: { ...dev, command: "npm ci" } });
  expect(screen.getByRole("alert").textContent).toMatch(/first prompt waits.*npm ci.*remote branch/);
  await waitFor(() => expect(button("Run").disabled).toBe(false));
  await changed();
  await read({ setup: { ...dev, command: "make" } });
  expect(button("Run").disabled).toBe(true);
  await waitFor(() => expect(button("Run").disabled).toBe(false));
  await user.dblClick(button("Run"));
  expect([(await engine.take("worktree/setUp")).params, engine.untaken()]).toEqual([
    { threadId: "thread", approve: "make" },
    [],
  ]);
});

test("a setup that asks each time does so to run again, whatever was approved", async () => {
  render(notice({ state: "failed", asksEachTime: "agent", problem: "the setup was stopped" }));
  await press("Run again");
  await read({ setup: { ...dev, approved: true } });
  expect([screen.getByRole("dialog").textContent, engine.untaken()]).toEqual([
    expect.stringContaining("an agent made"),
    [],
  ]);
});

test("a running setup shows its terminal once, and the worktree's notes stay until they are dismissed", async () => {
  const worktree = { root: "/w", branch: "b", origin: "/project", notes: ["a hook failed"] };
  const show = () =>
    render(
      <>
        {notice({ state: "running", terminalId: "one" })}
        <SetupNotice thread={aThread({ worktree })} hasTurns />
      </>,
    );
  show();
  screen.getByText("A hook failed.");
  await press("Dismiss");
  cleanup();
  show();
  expect([vi.mocked(showTerminal).mock.calls, screen.queryByText("A hook failed.")]).toEqual([
    [["thread", "one"]],
    null,
  ]);
});
