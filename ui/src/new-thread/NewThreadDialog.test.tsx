import { act, render, screen, waitFor, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { afterEach, beforeEach, expect, test } from "vitest";
import type { AgentInfo, Catalog, WorktreeBases } from "../api/generated";
import { agentsOf } from "../parts/agents/store";
import { discardDraft } from "../parts/drafts/orphans";
import { draftOf } from "../parts/drafts/store";
import { Dialogs } from "../parts/overlays/dialogs";
import { useThreads } from "../parts/threads/store";
import { engine, pickFolder } from "../testing/engine";
import { anAgent, aThread, connected } from "../testing/fixtures";
import { useChoices } from "./choices";
import { DRAFT_ID } from "./create";
import { resumeNewThread, startNewThread } from "./NewThreadDialog";

const press = (name: string | RegExp) => user.click(screen.getByRole("button", { name }));
const field = () => screen.getByLabelText<HTMLTextAreaElement>("First prompt");
const shell = anAgent({ agent: "shell", name: "Shell", takesImages: false, canImport: false });
const catalog: Catalog = {
  models: [{ id: "big", name: "Big", isDefault: false, efforts: ["high"] }],
  commands: [],
  needsModel: false,
  planModel: null,
  unavailableModes: [],
};

const bases: WorktreeBases = {
  problem: null,
  current: "main",
  hasUncommitted: true,
  branches: ["main", "release", "origin/release"].map((name) => ({ name, remote: name.includes("/") })),
};
const spell = (path: string, computer?: string) =>
  engine.answer("folder/list", { path, parent: "/", folders: [], hasMore: false }, computer);
const tick = () => user.click(screen.getByRole("checkbox", { name: "Worktree" }));

async function open(agents: AgentInfo[] = [anAgent(), shell], folder = "/project", found = bases) {
  await act(() => resumeNewThread({ computer: "local", folder }));
  await engine.answer("agent/list", { agents });
  await spell(folder);
  await engine.answer("worktree/bases", found);
}

async function pick(picker: string, choice: string) {
  await press(new RegExp(`^${picker}`));
  await user.click(screen.getByRole("menuitemradio", { name: new RegExp(`^${choice}`) }));
}

beforeEach(() => {
  discardDraft(DRAFT_ID);
  useChoices.setState({}, true);
  agentsOf("local").setState({}, true);
  render(<Dialogs />);
});
afterEach(() => user.keyboard("{Escape}{Escape}"));

test("Enter, also twice, makes one thread and sends it the prompt, and the pickers remember", async () => {
  await open();
  await engine.answer("agent/catalog", catalog);
  await pick("Access", "Ask first");
  await pick("Model", "Big");
  await tick();
  await user.type(field(), "/effort high{Enter}Can you please fix it?{Enter}{Enter}And then");
  const made = aThread({ id: "made" });
  expect(await engine.answer("thread/create", made)).toEqual({
    folder: "/project",
    agent: "claude",
    access: "ask",
    model: "big",
    effort: "high",
    worktree: true,
    setup: true,
    ask: true,
    title: "Fix it",
  });
  const sent = await engine.answer("turn/start", { turnId: "turn" });
  expect(sent).toMatchObject({ threadId: "made", text: "Can you please fix it?" });
  await engine.answer("thread/list", { threads: [made] });
  expect([screen.queryByRole("dialog"), engine.untaken(), draftOf("made")]).toEqual([null, [], "And then"]);

  await open();
  await engine.answer("agent/catalog", catalog);
  for (const name of ["Access: Ask first", "Model: Big", "Effort: High effort"]) screen.getByRole("button", { name });
  expect([field().value, screen.getByRole("checkbox").checked]).toEqual(["", true]);
});

test("the draft outlasts a refusal and Escape with its folder, and a refused prompt waits in the thread", async () => {
  await open();
  await user.clear(screen.getByLabelText("Folder"));
  await user.keyboard("~/app{Enter}go{Enter}");
  for (const _ of ["once settled", "for the early Enter"])
    await (await engine.take("folder/list")).refuse("folderUnavailable", "no");
  const creating = await engine.take("thread/create");
  expect(creating.params.folder).toBe("~/app");
  await creating.refuse("folderUnavailable", "there is no such folder");
  expect(screen.getByRole("alert").textContent).toBe("There is no such folder.");
  await user.keyboard("{Escape}");
  expect(screen.queryByRole("dialog")).toBeNull();

  await open(undefined, "/other");
  expect([field().value, screen.getByLabelText("Folder").value]).toEqual(["go", "~/app"]);
  await press("Create and send");
  await engine.answer("thread/create", aThread({ id: "refusing" }));
  await (await engine.take("turn/start")).refuse("invalidParams", "no");
  await engine.answer("thread/list", { threads: [aThread({ id: "refusing" })] });
  expect([draftOf("refusing"), draftOf(DRAFT_ID)]).toEqual(["go", ""]);
});

test("an agent that can no longer be used says why, and Shell does not get its prompt", async () => {
  useChoices.setState({ agent: "claude" });
  await open([anAgent({ problem: "it was not found" }), shell]);
  await user.type(field(), "remove the old files{Enter}");
  expect(screen.getByRole("note").textContent).toBe("Claude Code cannot be used. It was not found.");
  expect(engine.untaken()).toEqual([]);
  await press("Agent: Claude Code");
  const item = screen.getByRole("menuitemradio", { name: /Claude Code/ });
  expect([item.textContent, item.getAttribute("aria-disabled")]).toEqual(["Claude CodeIt was not found.", "true"]);
});

test("a command that needs a thread reaches no agent", async () => {
  await open([shell]);
  await user.type(field(), "/undo{Enter}");
  expect((await screen.findByRole("alert")).textContent).toBe("/undo works once the thread exists.");
  expect([field().value, engine.untaken()]).toEqual(["/undo", []]);
});

test("Escape closes the list of commands before the dialog", async () => {
  await open();
  await user.type(field(), "/mod");
  screen.getByRole("listbox");
  await user.keyboard("{Escape}");
  expect([screen.queryByRole("listbox"), field().value]).toEqual([null, "/mod"]);
});

test("recent projects are offered, the last used first", async () => {
  const threads = ["/old", "/new", "/new"].map((folder, usedAt) => aThread({ id: `${usedAt}`, folder, usedAt }));
  useThreads.setState({ threads });
  await open([shell]);
  await press("Recent projects");
  expect(screen.getAllByRole("menuitemradio").map(({ textContent }) => textContent)).toEqual(["new/new", "old/old"]);
  await user.click(screen.getAllByRole("menuitemradio")[1]);
  expect(screen.getByLabelText("Folder").value).toBe("/old");
  await waitFor(() => expect(document.activeElement).toBe(field()));
});

test("a conversation is imported with a mode that its agent can keep", async () => {
  const codex = anAgent({ agent: "codex", name: "Codex", accessModes: ["plan", "ask", "full"] });
  await open([anAgent({ problem: "install it" }), codex]);
  await press("Import a conversation");
  await engine.answer("session/list", { sessions: ["new", "old"].map((id) => ({ id, title: id, usedAt: 0 })) });
  await user.click(screen.getByRole("radio", { name: "old" }));
  await press("Import");
  const params = await engine.answer("session/import", aThread());
  expect(params).toEqual({ agent: "codex", folder: "/project", sessionId: "old", access: "ask", shorten: true });
  await engine.answer("thread/list", { threads: [aThread()] });
  expect(screen.queryByRole("dialog")).toBeNull();
});

test("another computer has its own agents, and a picker that lists its folders", async () => {
  await open();
  expect(screen.queryByRole("button", { name: /^Computer/ })).toBeNull();
  await engine.list(connected("local"), connected("ssh:box"));
  await pick("Computer", "box");
  await engine.answer("agent/list", { agents: [shell] }, "ssh:box");
  screen.getByRole("button", { name: "Agent: Shell" });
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
  await spell("/me/site", "ssh:box");
  await press("Create thread");
  const creating = await engine.take("thread/create", "ssh:box");
  expect(creating.params).toMatchObject({ folder: "/me/site", agent: "shell" });
  await creating.refuse("invalidParams", "no");
});

test.each([
  ["origin/rel{Enter}", { base: "origin/release" }, "origin/release, as last fetched"],
  ["uncom{Enter}", { uncommitted: true }, "with a copy of your uncommitted changes"],
  ["unlisted", { base: "unlisted" }, "A checkout of unlisted"],
  ["rel{Escape}", {}, "A checkout of main"],
])("a worktree's base is searched with %s, and its branch is named", async (keys, start, words) => {
  await open([shell]);
  await tick();
  await user.click(screen.getByRole("combobox", { name: "Start from" }));
  expect(screen.getAllByRole("option")).toHaveLength(4);
  await user.keyboard(`{Control>}a{/Control}${keys}`);
  await user.type(screen.getByLabelText("New branch"), "fix/it{Enter}");
  expect(screen.getByRole("dialog").textContent).toContain(words);
  await press("Create thread");
  const creating = await engine.take("thread/create");
  expect(creating.params).toEqual({
    folder: "/project",
    agent: "shell",
    worktree: true,
    branch: "fix/it",
    setup: true,
    ask: true,
    ...start,
  });
  await creating.refuse("invalidParams", "no");
  expect(screen.getByLabelText("New branch").value).toBe("fix/it");
});

test("Worktree is remembered for the project however it is spelt, also by an Enter ahead of the host", async () => {
  await act(() => resumeNewThread({ computer: "local", folder: "~/app/" }));
  await engine.answer("agent/list", { agents: [shell] });
  await spell("/me/app");
  await tick();
  await user.keyboard("{Escape}");
  engine.reset();

  await act(() => resumeNewThread({ computer: "local", folder: "~/app" }));
  await engine.answer("agent/list", { agents: [shell] });
  await press("Create thread");
  for (const _ of ["once opened", "for the early Enter"]) await spell("/me/app");
  const creating = await engine.take("thread/create");
  expect([creating.params.worktree, screen.getByRole("checkbox").checked]).toEqual([true, true]);
  await creating.refuse("invalidParams", "no");
});

test("a folder that can have no worktree is offered none, and says so where one was usual", async () => {
  useChoices.setState({ worktrees: { '["local","/project"]': true } });
  await open([shell], "/project", { ...bases, problem: "a worktree needs a git repository" });
  expect(screen.queryByRole("checkbox")).toBeNull();
  screen.getByText("The thread will work in the folder itself. A worktree needs a git repository.");
  await press("Create thread");
  const creating = await engine.take("thread/create");
  expect(creating.params.worktree).toBe(false);
  await creating.refuse("invalidParams", "no");
});

test("an older host gets a worktree with none of the new parameters", async () => {
  await engine.list(connected("local", 2, ["agent/list", "thread/create"]));
  useChoices.setState({ branch: "kept" });
  await act(() => resumeNewThread({ computer: "local", folder: "/project" }));
  await engine.answer("agent/list", { agents: [shell] });
  await tick();
  await press("Create thread");
  const creating = await engine.take("thread/create");
  expect(creating.params).toEqual({ folder: "/project", agent: "shell", worktree: true });
  await creating.refuse("invalidParams", "no");
});

test("several ways are started with each row's settings, and a refusal keeps the draft and the rows", async () => {
  await open([anAgent(), anAgent({ agent: "codex", name: "Codex" }), shell]);
  await engine.answer("agent/catalog", catalog);
  await press("Try it several ways");
  for (const _ of ["Claude Code", "Codex"]) await engine.answer("agent/catalog", catalog);
  await press("Add an attempt");
  await user.click(within(screen.getByRole("group", { name: "Attempt 3" })).getByRole("button", { name: /^Model/ }));
  await user.click(screen.getByRole("menuitemradio", { name: "Big" }));
  await user.type(field(), "Please fix it{Enter}{Enter}");
  const starting = await engine.take("attempts/start");
  expect(starting.params).toEqual({
    folder: "/project",
    attempts: [
      { agent: "claude", access: "edit" },
      { agent: "codex", access: "edit" },
      { agent: "codex", access: "edit", model: "big" },
    ],
    text: "Please fix it",
    title: "Fix it",
    attended: true,
    setup: true,
    ask: true,
  });
  await starting.refuse("invalidParams", "no");
  expect([field().value, screen.getAllByRole("group").length, engine.untaken()]).toEqual(["Please fix it", 3, []]);
});

test("Shell gets no prompt that was meant for a model, neither beside one nor from rows that were remembered", async () => {
  const script = { agent: "shell", access: "edit", model: null, effort: null } as const;
  useChoices.setState({ agent: "claude", several: true, ways: { local: [script, script] } });
  await open();
  await engine.answer("agent/catalog", catalog);
  expect(screen.getAllByRole("button", { name: "Agent: Claude Code" })).toHaveLength(2);
  await user.click(screen.getAllByRole("button", { name: /^Agent/ })[1]);
  await user.click(screen.getByRole("menuitemradio", { name: /^Shell/ }));
  await user.type(field(), "remove the old files{Enter}");
  expect(screen.getByRole("note").textContent).toContain("Choose Shell for all of the attempts, or for none.");
  expect(engine.untaken()).toEqual([]);
});

test("a folder that can have no worktree says why it has no attempts", async () => {
  await open([shell], "/project", { ...bases, problem: "it is no git repository" });
  await press("Try it several ways");
  expect(screen.getByRole("status").textContent).toBe("Each attempt needs a worktree. It is no git repository.");
  screen.getByRole("button", { name: "Create thread" });
});

test("with no project New thread asks for a folder in the composer, and Open a folder opens one picker", async () => {
  useThreads.setState({ threads: [] });
  pickFolder.mockResolvedValue(null);
  await act(() => resumeNewThread());
  await waitFor(() => expect(document.activeElement).toBe(screen.getByLabelText("Folder")));
  expect(pickFolder).not.toHaveBeenCalled();
  await Promise.all([startNewThread(), startNewThread()]);
  expect(pickFolder).toHaveBeenCalledOnce();
});
