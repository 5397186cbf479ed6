import { createEvent, fireEvent, render, screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { describe, expect, test } from "vitest";
import type { AgentInfo, Catalog, Thread } from "../api/generated";
import { agentsOf } from "../parts/agents/store";
import { engine } from "../testing/engine";
import { anAgent, aThread, connected } from "../testing/fixtures";
import { Composer } from "./Composer";

const catalog: Catalog = {
  models: [
    { id: "big", name: "Big", isDefault: true, efforts: ["low", "high"] },
    { id: "small", name: "Small", isDefault: false, efforts: [] },
  ],
  commands: [
    { name: "compact", description: "Shortens the conversation" },
    { name: "model", description: "The agent's own" },
  ],
  needsModel: false,
  planModel: null,
  unavailableModes: [],
};

let opened = 0;

function open(changes: Partial<Thread> = {}, agent: Partial<AgentInfo> = {}) {
  const thread = aThread({ id: `thread-${++opened}`, ...changes });
  agentsOf("local").setState({ agents: [anAgent(agent)] });
  render(<Composer summary={thread} thread={thread} onSend={() => {}} />);
  return { field: screen.getByLabelText<HTMLTextAreaElement>("Prompt"), threadId: thread.id };
}

const names = (role: string) => screen.queryAllByRole(role).map(({ textContent }) => textContent?.trim());
const paste = (field: HTMLElement) =>
  fireEvent.paste(field, { clipboardData: { files: [new File(["png"], "shot.png", { type: "image/png" })] } });

test("Enter sends without waiting for the catalog, and Shift+Enter is a new line", async () => {
  const { field, threadId } = open();
  await user.type(field, " {Enter}{Backspace}one{Shift>}{Enter}{/Shift}two{Enter}");
  expect((await engine.take("turn/start")).params).toEqual({
    threadId,
    text: "one\ntwo",
    attended: true,
    promptId: expect.any(String),
  });
  expect(field.value).toBe("");
});

test.each(["日本", "/set"])("the Enter that ends a composition of %s does nothing", async (text) => {
  const { field } = open();
  await user.type(field, text);
  fireEvent.keyDown(field, { key: "Enter", isComposing: true });
  fireEvent.keyDown(field, { key: "Enter", keyCode: 229 });
  expect([field.value, engine.untaken()]).toEqual([text, ["agent/limits", "agent/catalog"]]);
});

test("a refused prompt comes back with its image, in front of what was typed since", async () => {
  const { field } = open();
  paste(field);
  await screen.findByRole("img", { name: "shot.png" });
  await user.type(field, "first{Enter}second");
  expect(screen.queryByRole("img")).toBeNull();
  const start = await engine.take("turn/start");
  expect(start.params.images).toEqual([{ data: btoa("png") }]);
  await start.refuse("folderUnavailable", "the folder is gone");
  expect(field.value).toBe("first\nsecond");
  expect(screen.getByRole("alert").textContent).toBe("the folder is gone");
  await user.click(screen.getByRole("button", { name: "Remove shot.png" }));
  expect(screen.queryByRole("img")).toBeNull();
});

test("a dropped file's path is not put into a prompt for another computer", async () => {
  const { field } = open({ id: "ssh%3Abox/thread" });
  await engine.drop(["/a/notes.txt"]);
  expect([field.value, screen.getByRole("alert").textContent]).toEqual(["", expect.stringContaining("Copy it there")]);
});

test("a dropped image is attached, and any other file is named", async () => {
  const { field } = open();
  await engine.drop(["/a/shot.PNG", "/a/it's here.txt"]);
  await screen.findByRole("img", { name: "shot.PNG" });
  await waitFor(() => expect(field.value).toBe("'/a/it'\\''s here.txt' "));
});

test.each([
  ["notFound", []],
  ["invalidParams", ["it stays queued"]],
])("Ctrl+Enter steers, and a refusal with %s does not bring the prompt back", async (code, alerts) => {
  const { field, threadId } = open({ working: true });
  await user.type(field, "now{Control>}{Enter}{/Control}");
  await engine.answer("turn/start", { turnId: "queued" });
  const steering = await engine.take("queue/steer");
  expect(steering.params).toEqual({ threadId, turnId: "queued" });
  await steering.refuse(code, "it stays queued");
  expect([field.value, names("alert")]).toEqual(["", alerts]);
});

describe("@", () => {
  /** Answers every search that waits. */
  async function search(paths: (query: string) => string[]) {
    while (engine.untaken().includes("files/search")) {
      const asked = await engine.take("files/search");
      await asked.answer({ paths: paths(asked.params.query) });
    }
  }

  test("looks at the folder as it opens, and completes in the middle of the text", async () => {
    const { field, threadId } = open();
    await user.type(field, "see  now{ArrowLeft>4/}@");
    await engine.take("files/search");
    expect(await engine.answer("files/search", { paths: [] })).toEqual({ threadId, query: "", refresh: true });
    await search(() => ["src/a.ts", "my notes.md"]);
    expect(names("option")).toEqual(["a.ts src/", "my notes.md"]);
    await user.keyboard("{ArrowUp}");
    expect(field.getAttribute("aria-activedescendant")).toBe(screen.getByRole("option", { name: "my notes.md" }).id);
    await user.keyboard("{Tab}x");
    expect(field.value).toBe('see @"my notes.md" xnow');
  });

  test("Enter pressed ahead of the answer takes the match for all that was typed", async () => {
    const { field } = open();
    await user.type(field, "@a");
    await search(() => ["a.ts"]);
    await user.keyboard("b{Enter}");
    await search((query) => [`${query}.ts`]);
    expect([field.value, engine.untaken()]).toEqual(["@ab.ts ", ["agent/limits", "agent/catalog"]]);
  });

  test("Escape closes the list for that word, and Enter then sends", async () => {
    const { field } = open();
    await user.type(field, "@a{Escape}b");
    expect(screen.queryByRole("listbox")).toBeNull();
    await user.keyboard("{Enter}");
    expect((await engine.take("turn/start")).params.text).toBe("@ab");
  });
});

describe("/", () => {
  test("lists our commands and the agent's, whose own goes to the agent", async () => {
    const { field } = open();
    await engine.answer("agent/catalog", catalog);
    await user.type(field, "/m");
    expect(names("option")).toEqual(["/model Choose the model", "/compact Shortens the conversation"]);
    await user.keyboard("{ArrowDown}{Enter}briefly{Enter}");
    expect((await engine.take("turn/start")).params.text).toBe("/compact briefly");
  });

  test("ours opens its picker, which offers only the modes that the agent keeps", async () => {
    const { field, threadId } = open({}, { accessModes: ["edit", "full"] });
    await user.type(field, "/acc{Enter}");
    expect(names("menuitemradio")).toHaveLength(2);
    await user.click(screen.getByRole("menuitemradio", { name: /Full access/ }));
    expect((await engine.take("thread/configure")).params).toEqual({ threadId, access: "full" });
    expect([field.value, engine.untaken()]).toEqual(["", ["agent/limits", "agent/catalog"]]);
  });

  test("ours takes an argument, and keeps a wrong one in the draft", async () => {
    const { field, threadId } = open({ effort: "high" });
    await engine.answer("agent/catalog", catalog);
    await user.type(field, "/model small{Enter}");
    expect(await engine.answer("thread/configure", {})).toEqual({ threadId, model: "small", effort: null });
    await user.type(field, "/model huge{Enter}");
    expect(screen.getByRole("alert").textContent).toContain("“huge” is not among the choices");
    expect([field.value, engine.untaken()]).toEqual(["/model huge", ["agent/limits"]]);
  });
});

test.each(["/bin/ls @a", "/rewinder", "/undo.sh", " /clear"])("in a Shell thread, “%s” is a script", async (text) => {
  const { field, threadId } = open({ agent: "shell" });
  await user.type(field, text);
  expect(screen.queryByRole("listbox")).toBeNull();
  await user.keyboard("{Enter}");
  expect((await engine.take("turn/start")).params).toEqual({
    threadId,
    text,
    attended: true,
    promptId: expect.any(String),
  });
});

test.each(["/rewind two", "/rewind -1", "/rewind 1 2", "/branch x", "/undo all", "/clear it"])(
  "“%s” gets the usage, and stays in the composer",
  async (text) => {
    const { field } = open({ agent: "shell" });
    await user.type(field, `${text}{Enter}`);
    expect((await screen.findByRole("alert")).textContent).toContain(`Usage: ${text.split(" ")[0]}`);
    expect([field.value, engine.untaken()]).toEqual([text, []]);
  },
);

test("two Escapes clear the draft only within half a second, and Up recalls it with its image", async () => {
  const { field } = open();
  const escapeAt = (timeStamp: number) =>
    fireEvent(
      field,
      Object.defineProperty(createEvent.keyDown(field, { key: "Escape" }), "timeStamp", { value: timeStamp }),
    );
  await user.type(field, "a thought");
  paste(field);
  await screen.findByRole("img");
  escapeAt(1000);
  escapeAt(1501);
  expect(field.value).toBe("a thought");
  escapeAt(2001);
  expect([field.value, screen.queryByRole("img")]).toEqual(["", null]);
  await user.keyboard("{ArrowUp}");
  expect(field.value).toBe("a thought");
  await screen.findByRole("img");
});

test("a catalog that failed says why in the picker, and can be asked for again", async () => {
  open();
  await (await engine.take("agent/catalog")).refuse("agentUnavailable", "it is not signed in");
  await user.click(screen.getByRole("button", { name: "Model: Default model" }));
  expect(names("alert")).toEqual(["it is not signed in"]);
  await user.click(screen.getByRole("menuitem", { name: "Refresh the list" }));
  expect((await engine.answer("agent/catalog", catalog)).refresh).toBe(true);
  screen.getByRole("menuitemradio", { name: "Small" });
  screen.getByRole("button", { name: "Effort: Default effort" });
});

test("a mode that the agent's policy forbids says why, and no prompt is sent in it", async () => {
  const { field } = open({ access: "full" }, { accessModes: ["edit", "full"] });
  const reason = "Your company forbids it.";
  await engine.answer("agent/catalog", { ...catalog, unavailableModes: [{ access: "full", reason }] });
  await user.type(field, "go{Enter}");
  const full = screen.getByRole("menuitemradio", { name: /Full access/ });
  expect([full.textContent, full.getAttribute("aria-disabled")]).toEqual([`Full access${reason}`, "true"]);
  expect([field.value, engine.untaken().includes("turn/start")]).toEqual(["go", false]);
});

test("when no default model is known, sending opens the picker and keeps the prompt", async () => {
  const { field, threadId } = open();
  const models = catalog.models.map((model) => ({ ...model, isDefault: false }));
  await engine.answer("agent/catalog", { ...catalog, models, needsModel: true });
  await user.type(field, "go{Enter}");
  await user.click(screen.getByRole("menuitemradio", { name: "Small" }));
  expect((await engine.take("thread/configure")).params).toEqual({ threadId, model: "small", effort: null });
  expect([field.value, engine.untaken().includes("turn/start")]).toEqual(["go", false]);
});

test("when another model answers than the listed default, the list is asked for again", async () => {
  const thread = aThread({ id: "outdated" });
  const composer = (now: Thread) => <Composer summary={now} thread={now} onSend={() => {}} />;
  const { rerender } = render(composer(thread));
  await engine.answer("agent/catalog", catalog);
  const usage = { inputTokens: 1, cachedTokens: 0, outputTokens: 1, costUsd: null, models: ["small"] };
  rerender(composer({ ...thread, usage }));
  const models = catalog.models.map((model) => ({ ...model, isDefault: !model.isDefault }));
  expect((await engine.answer("agent/catalog", { ...catalog, models })).refresh).toBe(true);
  await screen.findByRole("button", { name: "Model: Small" });
});

test("a command that the host lacks is not suggested, and does not reach the agent", async () => {
  await engine.list(connected("local", 2, ["turn/start"]));
  const { field } = open();
  await user.type(field, "/clear");
  expect(names("option")).toEqual([]);
  await user.keyboard("{Escape}{Enter}");
  expect(screen.getByRole("alert").textContent).toContain("too old for /clear");
  expect([field.value, engine.untaken()]).toEqual(["/clear", ["agent/limits", "agent/catalog"]]);
});
