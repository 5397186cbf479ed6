import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { call } from "../api/calls";
import { LineDialog } from "../parts/LineDialog";
import { Toaster } from "../parts/overlays/toast";
import { engine } from "../testing/engine";
import { aFile, aPlan, aThread, aTurn, connected, down } from "../testing/fixtures";
import { RewindDialog } from "./RewindDialog";
import { undoRewind } from "./undo";

const plan = aPlan({ files: [aFile("a.txt")], span: { folder: "/project", from: "planned", to: "before" } });
const button = (name: string) => screen.getByRole("button", { name, hidden: true });

async function loseRewind() {
  const onClose = vi.fn();
  render(<Toaster />);
  render(<RewindDialog thread={aThread()} turn={aTurn(1)} onClose={onClose} />);
  await engine.answer("rewind/preview", plan);
  await user.click(button("Rewind"));
  await (await engine.take("rewind/apply")).refuse("linkLost", "dropped");
  await engine.list(down("local"));
  expect(button("Rewind").disabled).toBe(true);
  await engine.list(connected("local", 2));
  return onClose;
}

test("a rewind whose answer was lost is found to have gone through, and offers its undo", async () => {
  const onClose = await loseRewind();
  await engine.answer("thread/read", aThread({ cuts: [{ cause: "rewind", lastTurnId: "turn-3" }] }));
  expect(onClose).toHaveBeenCalled();
  expect(button("Undo rewind").closest("[role=status]").textContent).toContain("Rewound to turn 1");
  expect(engine.untaken()).not.toContain("rewind/apply");
});

test("one that never happened says so, and is not sent again", async () => {
  const onClose = await loseRewind();
  await engine.answer("thread/read", aThread());
  expect(screen.getByRole("dialog").textContent).toContain("nothing was rewound");
  expect(onClose).not.toHaveBeenCalled();
  expect(engine.untaken()).not.toContain("rewind/apply");
});

test.each([
  [["other.txt"], ["a.txt"], "The files are as they were before the rewind."],
  [["a.txt"], [], "nothing was undone"],
  [["a.txt"], ["a.txt"], "cannot tell"],
])(
  "a lost undo is told by the files: %s differ from the plan, and %s from before",
  async (fromPlan, fromBefore, words) => {
    const { container } = render(<Toaster />);
    act(() => void undoRewind("thread"));
    await engine.answer("rewind/previewUndo", { ...plan, editedSince: [] });
    await (await engine.take("rewind/undo")).refuse("linkLost", "dropped");
    await engine.list(connected("local", 2));
    await engine.answer("thread/read", aThread());
    for (const paths of [fromPlan, fromBefore])
      await engine.answer("diff/list", { files: paths.map((path) => aFile(path)) });
    if (words.startsWith("The files")) await (await engine.take("rewind/previewBringBack")).refuse("nothingToUndo", "");
    expect(container.textContent).toContain(words);
    expect(engine.untaken()).toEqual([]);
  },
);

test("any other dialog whose answer was lost cannot be confirmed again", async () => {
  const submit = (name: string) => call("checkpoint/create", { threadId: "thread", name });
  render(<LineDialog title="Name" label="Name" initial="one" confirmLabel="Save" submit={submit} onClose={() => {}} />);
  await user.click(button("Save"));
  await (await engine.take("checkpoint/create")).refuse("linkLost", "dropped");
  await user.type(screen.getByRole("textbox"), "{Enter}");
  expect(screen.getByRole("alert").textContent).toContain("may or may not have happened");
  expect([button("Save").disabled, engine.untaken()]).toEqual([true, []]);
});
