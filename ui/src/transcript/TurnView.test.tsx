import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import type { Item, Turn } from "../api/generated";
import { keep } from "../parts/drafts/kept";
import { draftOf } from "../parts/drafts/store";
import { engine } from "../testing/engine";
import { anItem, aTurn, connected } from "../testing/fixtures";
import { ChangedFiles } from "./ChangedFiles";
import { problemRun } from "./CheckpointNotes";
import { keyOfRequest } from "./requests/useRequest";
import { TurnView } from "./TurnView";

function show(...turns: Turn[]) {
  return render(
    turns.map((turn, index) => (
      <TurnView
        threadId="thread"
        key={turn.id}
        turn={turn}
        problemRun={problemRun(turns, index)}
        folder="/project"
        script={false}
      />
    )),
  ).container;
}

const holding = (content: Item) => aTurn(1, { status: "running", items: [anItem(content)] });

const tool = (name: string, summary: string, changes = {}): Item => ({
  type: "tool",
  name,
  summary,
  input: "",
  format: "text",
  output: "",
  state: "done",
  ...changes,
});
const approval = (state: string) => ({ type: "approval", title: "Run it?", detail: "", format: "text", state });
const itemsOf = (...contents: Item[]) => contents.map((content, index) => anItem(content, { index }));
const folds = (page: Element) => [...page.querySelectorAll("summary")].map(({ textContent }) => textContent);

test("finished calls and the thinking between them are one line, which opens", async () => {
  const items = itemsOf(
    ...["a", "b", "a"].map((file) => tool("Read", file)),
    { type: "thinking", text: "hmm" },
    tool("Bash", "npm test", { output: "3 passed" }),
    { type: "reply", text: "All pass." },
  );
  const page = show(aTurn(1, { items, endedAt: 42_300 }));
  expect(folds(page)).toEqual(["Read 2 files, ran 1 command, 42 s"]);
  await user.click(page.querySelector("summary"));
  await screen.findByText("Thinking");
  expect(page.textContent).not.toContain("3 passed");
  await user.click(screen.getByText("npm test"));
  await screen.findByText("3 passed");
});

test("a call whose approval was never answered did not run, which is no problem", () => {
  const items = itemsOf(tool("Bash", "make", { state: "interrupted" }), approval("withdrawn"));
  items[1].callIndex = 0;
  const page = show(aTurn(1, { items, status: "running", endedAt: null }));
  expect(folds(page)).toEqual(["1 command not run"]);
  expect(page.querySelector("summary b")).toBeNull();
});

test("the line tells of failures and denials, an answer is a mark on its call, and a running call stays out", async () => {
  const items = itemsOf(
    tool("Edit", "a", { state: "failed" }),
    tool("Bash", "rm -r a", { state: "failed" }),
    approval("denied"),
    tool("Command", "make", { state: "running" }),
    approval("allowed"),
  );
  [items[2].callIndex, items[4].callIndex] = [1, 3];
  const page = show(aTurn(1, { items, status: "running", endedAt: null }));
  expect(folds(page)).toEqual(["1 edit failed, 1 command denied", "CommandmakeAllowed"]);
  await user.click(page.querySelector("summary"));
  expect((await screen.findByText("Denied")).closest("summary").textContent).toBe("Bashrm -r aDenied");
  expect(page.textContent).not.toContain("Run it?");
});

test("a time is shown only as the whole turn's, and not if a crash ended it", () => {
  const items = itemsOf(tool("Bash", "a"), { type: "reply", text: "Next." }, tool("Bash", "b"));
  const page = show(
    aTurn(1, { items, endedAt: 65_000 }),
    aTurn(2, { items: items.slice(0, 1), endedAt: 9e9, status: "stopped", error: "it closed" }),
  );
  expect(folds(page)).toEqual(Array(3).fill("Ran 1 command"));
  expect(screen.getByText(/Took/).textContent).toBe("Took 1 min 5 s");
});

test("a running turn counts its time", () => {
  vi.useFakeTimers({ now: 5000 });
  show(aTurn(1, { status: "running", endedAt: null }));
  act(() => vi.advanceTimersByTime(2000));
  vi.useRealTimers();
  expect(screen.getByRole("timer").textContent).toBe("7 s");
});

test.each([
  ["mcp__respool__thread_start", "Started 1 sub-thread", "Start a sub-thread"],
  ["respool: slate_patch (subagent)", "Updated the slate", "Subagent: Update the slate"],
  ["respool_checkpoint_create", "Saved 1 checkpoint", "Save a checkpoint"],
  ["mcp__respool_two__slate_read", "Made 1 tool call", "respool_two: slate_read"],
])("%s has words", async (name, line, call) => {
  show(holding(tool(name, "")));
  await user.click(screen.getByText(line));
  await screen.findByText(call);
});

test("output keeps its colours, also past the lines that are left out, and shows a line's last frame", () => {
  const text = `${"line\n".repeat(500)}<b>end</b>`;
  const page = show(
    holding({ type: "output", text, styled: `\x1b[38;5;196m${text.replace("<b>", "\x1b[0m<b>")}` }),
    aTurn(2, { items: itemsOf({ type: "output", text: "10%\r100%\r\ndone" }) }),
  );
  const red = [...page.querySelectorAll("[data-colour=red]")].map(({ textContent }) => textContent);
  expect(red.join("")).toBe("line\n".repeat(119));
  expect(page.textContent).toContain("line\n<b>end</b>");
  expect([...page.querySelectorAll("pre")].at(-1).textContent).toBe("100%\ndone");
});

function showLatest(changes: Partial<Turn>, script = false) {
  const turn = aTurn(1, { status: "stopped", ...changes });
  render(<TurnView threadId="thread" turn={turn} folder="/project" script={script} isLatest onAct={() => {}} />);
}

test.each([
  ["Continue", itemsOf(tool("Bash", "make")), false, expect.stringContaining("continue")],
  ["Continue", [], false, "prompt 1"],
  ["Run again", itemsOf({ type: "output", text: "half" }), true, "prompt 1"],
])("%s goes on with a stopped turn (%#)", async (name, items, script, text) => {
  showLatest({ items }, script);
  await user.click(screen.getByRole("button", { name }));
  expect(await engine.answer("turn/start", { turnId: "next" })).toMatchObject({ text });
});

test("a script that the user did not type is not offered again", () => {
  showLatest({ startedBy: "parent" }, true);
  expect(screen.getAllByRole("button").map(({ textContent }) => textContent)).toEqual(["Fork", "Try several ways"]);
});

test("a steered message shows with its images", async () => {
  const page = show(holding({ type: "message", text: "<b>use tabs</b>", images: ["picture"] }));
  expect(await engine.answer("image/read", { mediaType: "image/png", data: "AAAA" })).toEqual({ imageId: "picture" });
  expect(page.textContent).toContain("<b>use tabs</b>Steered in");
  expect(screen.getByRole("img", { name: "Image 1" }).src).toBe("data:image/png;base64,AAAA");
});

test("a report shows what the sub-thread said, and not the words that the model reads", () => {
  const page = show(
    aTurn(1, {
      prompt: "for the model",
      startedBy: "report",
      sender: { id: "child", title: "Tests" },
      message: { type: "report", status: "stopped", error: null, reply: "3 passed" },
    }),
  );
  expect(page.textContent).toContain("Report from Tests, which was stopped3 passed");
  expect(page.textContent).not.toContain("for the model");
});

test("why turns have no checkpoint is said once for a run of them", () => {
  const lost = (checkpointProblem: string) => ({ hasCheckpoint: false, checkpointProblem });
  show(
    ...[1, 2, 3].map((number) => aTurn(number, lost("it ran outside"))),
    aTurn(4, lost("the disk is full")),
    aTurn(5),
  );
  expect(screen.getAllByText(/No checkpoint/).map(({ textContent }) => textContent)).toEqual([
    "No checkpoint: it ran outside (likewise the 2 turns before).",
    "No checkpoint: the disk is full.",
  ]);
});

const changing = aTurn(1, { before: "one", after: "two", changes: { files: 1, added: 1, removed: 0 } });

test("only a turn that comes without its files' names asks for them", async () => {
  const place = { computer: "local", folder: "/project" };
  render(<ChangedFiles place={place} turn={{ ...changing, after: "named", firstPaths: ["src/a.ts", "b.ts"] }} />);
  render(<ChangedFiles place={place} turn={changing} />);
  expect(screen.getByText("a.ts b.ts")).toBeTruthy();
  expect((await engine.take("diff/list")).params).toMatchObject({ to: "two" });
  expect(engine.untaken()).toEqual([]);
});

test("a turn has no button whose call the host lacks", async () => {
  render(<TurnView threadId="thread" turn={changing} folder="/project" script={false} onAct={() => {}} />);
  const buttons = () => screen.queryAllByRole("button", { name: /Rewind to here|See the changes|Edit|Retry|Fork/ });
  expect(buttons()).toHaveLength(5);
  await engine.list(connected("local", 2, ["thread/read"]));
  expect(buttons()).toEqual([]);
});

test("words typed into a request that was withdrawn are offered for the composer", async () => {
  keep(keyOfRequest("thread", "gone"), "use pnpm");
  const page = show(aTurn(1, { status: "stopped", items: [anItem(approval("withdrawn"), { requestId: "gone" })] }));
  expect(page.textContent).toContain("Your answer was not sent: use pnpm");
  await user.click(screen.getByRole("button", { name: "Put it in the composer" }));
  expect([draftOf("thread").trim(), page.querySelector("q")]).toEqual(["use pnpm", null]);
});
