import { act, render, screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { afterEach, beforeEach, expect, test } from "vitest";
import type { AgentInfo, Catalog } from "../api/generated";
import { agentsOf } from "../parts/agents/store";
import { discardDraft } from "../parts/drafts/orphans";
import { draftOf } from "../parts/drafts/store";
import { Dialogs } from "../parts/overlays/dialogs";
import { useThreads } from "../parts/threads/store";
import { engine } from "../testing/engine";
import { anAgent, aThread, connected } from "../testing/fixtures";
import { useChoices } from "./choices";
import { DRAFT_ID } from "./create";
import { resumeNewThread } from "./NewThreadDialog";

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

async function open(agents: AgentInfo[] = [anAgent(), shell], folder = "/project") {
  await act(() => resumeNewThread({ computer: "local", folder }));
  await engine.answer("agent/list", { agents });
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
  await user.click(screen.getByRole("checkbox", { name: "Worktree" }));
  await user.type(field(), "/effort high{Enter}Can you please fix it?{Enter}{Enter}And then");
  const made = aThread({ id: "made" });
  expect(await engine.answer("thread/create", made)).toEqual({
    folder: "/project",
    agent: "claude",
    access: "ask",
    model: "big",
    effort: "high",
    worktree: true,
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
  expect(params).toEqual({ agent: "codex", folder: "/project", sessionId: "old", access: "ask" });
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
  await press("Create thread");
  expect((await engine.take("thread/create", "ssh:box")).params).toMatchObject({ folder: "/me/site", agent: "shell" });
});
