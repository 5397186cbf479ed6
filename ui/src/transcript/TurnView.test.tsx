import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { Item, Turn } from "../api/generated";
import { engine } from "../testing/engine";
import { anItem, aTurn, connected } from "../testing/fixtures";
import { ChangedFiles } from "./ChangedFiles";
import { problemRun } from "./CheckpointNotes";
import { TurnView } from "./TurnView";

function show(...turns: Turn[]) {
  return render(
    turns.map((turn, index) => (
      <TurnView
        computer="local"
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

test("a tool call is folded until it is opened", async () => {
  const page = show(
    holding({
      type: "tool",
      name: "Bash",
      summary: "npm test",
      input: "",
      format: "text",
      output: "3 passed",
      state: "done",
    }),
  );
  expect(page.textContent).not.toContain("3 passed");
  await user.click(screen.getByText("npm test"));
  await screen.findByText("3 passed");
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
    "No checkpoint: it ran outside (likewise the 2 turns before)",
    "No checkpoint: the disk is full",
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
  render(<TurnView computer="local" turn={changing} folder="/project" script={false} onRewind={() => {}} />);
  const buttons = () => screen.queryAllByRole("button", { name: /Rewind to here|See the changes/ });
  expect(buttons()).toHaveLength(2);
  await engine.list(connected("local", 2, ["thread/read"]));
  expect(buttons()).toEqual([]);
});
