import { createEvent, fireEvent, render, screen, waitFor } from "@testing-library/react";
import user from "@testing-library/user-event";
import { describe, expect, test, vi } from "vitest";
import type { AgentInfo, Catalog, Thread } from "../api/generated";
import { agentsOf } from "../parts/agents/store";
import { useCleared } from "../parts/drafts/cleared";
import { useWaiting } from "../parts/drafts/waiting";
import { engine } from "../testing/engine";
import { anAgent, aThread, aTurn, connected } from "../testing/fixtures";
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
const GIF = "GIF89a";
const image = (name = "shot.png") => new File([GIF], name, { type: "image/png" });
const paste = (field: HTMLElement, files = [image()]) => fireEvent.paste(field, { clipboardData: { files } });
const alts = () => screen.queryAllByRole("img").map((each) => each.getAttribute("alt"));

test("Enter sends without waiting for the catalog, and Shift+Enter is a new line", async () => {
  const { field, threadId } = open();
  await user.type(field, " {Enter}{Backspace}one{Shift>}{Enter}{/Shift}two{Enter}");
  expect((await engine.take("turn/start")).params).toEqual({
    threadId,
    text: "one\ntwo",
    attended: true,
    holdOnFailure: true,
    ifHeld: "ahead",
    promptId: expect.any(String),
  });
  expect(field.value).toBe("");
});

test.each(["日本", "/set"])("the Enter that ends a composition of %s does nothing", async (text) => {
  const { field } = open();
  await user.type(field, text);
  fireEvent.keyDown(field, { key: "Enter", isComposing: true });
  fireEvent.keyDown(field, { key: "Enter", keyCode: 229 });
  const warming = text.startsWith("/") ? [] : ["thread/open"];
  expect([field.value, engine.untaken()]).toEqual([text, ["agent/limits", "agent/catalog", ...warming]]);
});

test("a refused prompt comes back with its image, in front of what was typed since", async () => {
  const { field } = open();
  paste(field);
  await screen.findByRole("img", { name: "shot.png" });
  await user.type(field, "first{Enter}second");
  expect(screen.queryByRole("img")).toBeNull();
  const start = await engine.take("turn/start");
  expect(start.params.images).toEqual([{ data: btoa(GIF) }]);
  await start.refuse("folderUnavailable", "the folder is gone");
  expect(field.value).toBe("first\nsecond");
  expect(screen.getByRole("alert").textContent).toBe("The folder is gone.");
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
  await engine.drop(["GIF/shot.PNG", "/a/it's here.txt"]);
  await screen.findByRole("img", { name: "shot.PNG" });
  await waitFor(() => expect(field.value).toBe("'/a/it'\\''s here.txt' "));
});

test.each([
  ["notFound", []],
  ["invalidParams", ["It stays queued."]],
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
    expect([field.value, engine.untaken()]).toEqual(["@ab.ts ", ["agent/limits", "agent/catalog", "thread/open"]]);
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
    holdOnFailure: true,
    ifHeld: "ahead",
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
  expect(names("alert")).toEqual(["It is not signed in."]);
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

test("a prompt that is sent while a /rewind waits joins the held ones", async () => {
  const { field, threadId } = open({ working: true });
  useWaiting.setState({ [threadId]: { typed: "/rewind" } });
  await user.type(field, "later{Enter}");
  expect((await engine.take("turn/start")).params.ifHeld).toBe("wait");
});

test("an Enter that is held down from elsewhere sends nothing", async () => {
  const { field } = open({ agent: "shell" });
  await user.type(field, "rm a");
  fireEvent.keyDown(field, { key: "Enter", repeat: true });
  expect(field.value).toBe("rm a");
});

describe("attaching", () => {
  test("a paste of text and an image keeps both, also where only the clipboard has the image", async () => {
    const { field } = open();
    const item = { types: ["text/plain", "image/png"], getType: async () => image() };
    vi.spyOn(navigator.clipboard, "read").mockResolvedValueOnce([item]);
    await user.click(field);
    await user.paste("a caption");
    await screen.findByRole("img", { name: "Pasted image" });
    expect(field.value).toBe("a caption");
    // True: the field was left to take the text.
    expect(paste(field)).toBe(true);
    await screen.findByRole("img", { name: "shot.png" });
  });

  test("what is no image, or too large, is refused at once and keeps no other out", async () => {
    const { field } = open();
    const large = new File([GIF, new Uint8Array(12_000_000)], "large.gif");
    paste(field, [new File(["text"], "notes.png", { type: "image/png" }), new File([], "empty.png"), large, image()]);
    const alert = await screen.findByRole("alert");
    expect([...alert.querySelectorAll("p")].map(({ textContent }) => textContent)).toEqual([
      "“notes.png” was not attached: it is not a PNG, JPEG, GIF or WebP image.",
      "“empty.png” was not attached: it is not a PNG, JPEG, GIF or WebP image.",
      "“large.gif” was not attached: it is 12 MB, and an image can be 10 MB at most.",
    ]);
    await waitFor(() => expect(alts()).toEqual(["shot.png"]));
  });

  test("one too many is refused", async () => {
    const { field } = open();
    paste(
      field,
      Array.from({ length: 21 }, (_, index) => image(`${index + 1}.gif`)),
    );
    expect((await screen.findByRole("alert")).textContent).toBe(
      "“21.gif” was not attached: a prompt can have 20 images at most.",
    );
    await waitFor(() => expect(alts()).toHaveLength(20));
  });

  test("an image that cannot be stored says so", async () => {
    paste(open().field);
    await screen.findByText(/An image could not be stored/);
  });
});

describe("Up", () => {
  const turns = [
    aTurn(1, { prompt: "one\nand more" }),
    aTurn(2, { startedBy: "report" }),
    aTurn(3, { prompt: "/compact" }),
    aTurn(4, { prompt: "/compact" }),
  ];
  async function walk(field: HTMLTextAreaElement, ...keys: string[]) {
    const seen = [];
    for (const key of keys) {
      await user.keyboard(`{Arrow${key}}`);
      seen.push(field.value);
    }
    return seen;
  }

  test("walks through the cleared drafts and then the sent prompts, and Down walks back", async () => {
    const { field, threadId } = open({ turns });
    // As version 0.1.0 stored it.
    useCleared.setState({ [threadId]: "old" });
    await user.type(field, "new{Escape}{Escape}");
    const older = ["new", "old", "/compact", "one\nand more"];
    expect(await walk(field, "Up", "Up", "Up", "Up")).toEqual(older);
    expect(await walk(field, "Down", "Down", "Down", "Down", "Up")).toEqual(["/compact", "old", "new", "", "new"]);
  });

  test("leaves alone what is typed, and a recalled prompt that was changed", async () => {
    const { field } = open({ turns });
    await user.type(field, "x");
    expect(await walk(field, "Up", "Down")).toEqual(["x", "x"]);
    await user.clear(field);
    await user.keyboard("{ArrowUp}{ArrowUp}!");
    expect(await walk(field, "Down", "Up")).toEqual(["one\nand more!", "one\nand more!"]);
  });

  test("brings a prompt's images, and takes only those away again", async () => {
    const { field } = open({ turns: [aTurn(1, { images: ["stored"] })] });
    paste(field);
    await screen.findByRole("img");
    await user.keyboard("{ArrowUp}");
    await engine.answer("image/read", { mediaType: "image/gif", data: btoa(GIF) });
    await waitFor(() => expect(alts()).toEqual(["shot.png", "Image 1"]));
    await user.keyboard("{ArrowDown}");
    expect([field.value, alts()]).toEqual(["", ["shot.png"]]);
  });
});

describe("a choice during a turn", () => {
  const running = { access: "full", model: null, effort: null } as const;

  test("shows what the turn still goes by, and offers to stop it", async () => {
    const { threadId } = open({ working: true, access: "ask", running });
    const picker = screen.getByRole("button", { name: "Access: Full access, and Ask first from the next turn" });
    expect(picker.textContent).toBe("Full access → Ask first");
    screen.getByText("This turn goes on with “Full access”. “Ask first” starts with the next turn.");
    await user.click(screen.getByRole("button", { name: "Stop this turn" }));
    expect((await engine.take("turn/stop")).params).toEqual({ threadId });
  });

  test("does so for the model and the effort", async () => {
    open({ working: true, access: "full", model: "small", running: { ...running, effort: "high" } });
    await engine.answer("agent/catalog", catalog);
    screen.getByText("This turn goes on with “Big” and “High effort”. “Small” starts with the next turn.");
  });

  test("says nothing while they are the same", () => {
    open({ working: true, access: "full", running });
    screen.getByRole("button", { name: "Access: Full access" });
    expect(screen.queryByRole("note")).toBeNull();
  });
});

test("the error of a command goes with its text", async () => {
  const { field } = open();
  await user.type(field, "/access bogus{Enter}");
  expect((await screen.findByRole("alert")).textContent).toContain("“bogus” is not among the choices");
  await user.clear(field);
  expect(screen.queryByRole("alert")).toBeNull();
});

test("Stop leaves the focus in the composer", async () => {
  const { field } = open({ working: true });
  await user.click(screen.getByRole("button", { name: "Stop" }));
  await engine.take("turn/stop");
  expect(document.activeElement).toBe(field);
});

test.each([
  [false, "Queue"],
  [true, "Send"],
])("with a prompt being edited, and held: %s, the button says %s", (held, label) => {
  const prompt = { turnId: "a", text: "", images: [], startedBy: "user", sender: null, message: null };
  open({ queue: [{ ...prompt, waitsFor: "edit", held }] });
  expect(names("button")).toContain(label);
});

describe("!command", () => {
  test("says so before Enter, is no turn, leaves the images, and can be recalled", async () => {
    const { field, threadId } = open();
    paste(field);
    await screen.findByRole("img");
    await user.type(field, "!npm test");
    screen.getByText(/Runs in a terminal, and is no turn. The images stay here/);
    await user.keyboard("{Enter}");
    expect(await engine.answer("terminal/open", { terminalId: "one" })).toEqual({ threadId, command: "npm test" });
    expect([field.value, alts(), engine.untaken().includes("turn/start")]).toEqual(["", ["shot.png"], false]);
    await user.keyboard("{ArrowUp}");
    expect(field.value).toBe("!npm test");
  });

  test("comes back if it is refused", async () => {
    const { field } = open();
    await user.type(field, "!ls{Enter}");
    await (await engine.take("terminal/open")).refuse("terminalFailed", "no shell");
    expect([field.value, screen.getByRole("alert").textContent]).toEqual(["!ls", "No shell."]);
  });

  test.each([
    ["claude", "![shot](a.png)"],
    ["claude", " !important is ignored"],
    ["claude", "!== is wrong here"],
    ["shell", "! test -e a"],
  ] as const)("for %s, “%s” is a prompt", async (agent, text) => {
    const { field } = open({ agent });
    fireEvent.change(field, { target: { value: text } });
    await user.type(field, "{Enter}");
    expect((await engine.take("turn/start")).params.text).toBe(text);
  });
});
