import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import type { PlannedProcess } from "../api/generated";
import { useRestarts } from "../parts/processes/restarts";
import { engine } from "../testing/engine";
import { aFile, aPlan, aThread, aTurn, connected } from "../testing/fixtures";
import { RewindDialog } from "./RewindDialog";

function aProcess(command: string, changes: Partial<PlannedProcess> = {}): PlannedProcess {
  const id = `id of ${command}`;
  return { id, threadId: "thread", command, ports: [], leaves: false, mustEnd: false, restart: null, ...changes };
}

const open = () => render(<RewindDialog thread={aThread()} turn={aTurn(1)} onClose={vi.fn()} />);
const tick = (command: string) => screen.getByRole<HTMLInputElement>("checkbox", { name: `Stop ${command}` });
const rewind = () => user.click(screen.getByRole("button", { name: "Rewind" }));

test("what the leaving turns began is ticked at first, and just what is ticked ends", async () => {
  open();
  const processes = [aProcess("old"), aProcess("new", { leaves: true }), aProcess("newer", { leaves: true })];
  await engine.answer("rewind/preview", aPlan({ processes }));
  expect(["old", "new", "newer"].map((command) => tick(command).checked)).toEqual([false, true, true]);
  const previewed = async (previewId: string) =>
    (await engine.answer("rewind/preview", aPlan({ processes, previewId }))).endProcesses;
  expect(await previewed("second")).toEqual(["id of new", "id of newer"]);
  await user.click(tick("old"));
  await user.click(tick("new"));
  await rewind();
  await previewed("superseded");
  const endProcesses = ["id of old", "id of newer"];
  expect(await previewed("last")).toEqual(endProcesses);
  expect((await engine.take("rewind/apply")).params).toMatchObject({ endProcesses, previewId: "last" });
});

test("a press that comes before the plan for a tick moves no file that was shown to stay", async () => {
  open();
  const processes = [aProcess("serve")];
  await engine.answer("rewind/preview", aPlan({ processes, skipped: [{ path: "log", reason: "serve writes it" }] }));
  await user.click(tick("serve"));
  await rewind();
  await engine.answer("rewind/preview", aPlan({ processes, ends: ["serve"], files: [aFile("log")] }));
  expect(screen.getByRole("alert").textContent).toContain("does more than was shown");
  expect(engine.untaken()).toEqual([]);
});

test("one that must end is named once, cannot be unticked, and is offered again only afterwards", async () => {
  open();
  const processes = [aProcess("serve", { mustEnd: true, restart: "npm start" })];
  const plan = aPlan({ processes, ends: ["Explore the tests", "serve"] });
  await engine.answer("rewind/preview", plan);
  await engine.answer("rewind/preview", plan);
  expect([tick("serve").checked, tick("serve").disabled]).toEqual([true, true]);
  expect(["serve", "Explore the tests"].map((text) => screen.getAllByText(text).length)).toEqual([1, 1]);
  await rewind();
  expect(useRestarts.getState().thread).toBeUndefined();
  await engine.answer("rewind/apply", plan);
  expect([useRestarts.getState().thread, engine.untaken()]).toEqual([["npm start"], []]);
});

test("a press that comes before the plan ends no process that was not shown ticked", async () => {
  open();
  await engine.answer("rewind/preview", aPlan({ processes: [aProcess("serve")] }));
  await user.click(screen.getByRole("radio", { name: "Conversation and files" }));
  await rewind();
  const plan = aPlan({ scope: "both", processes: [aProcess("serve", { leaves: true })] });
  await engine.answer("rewind/preview", plan);
  await engine.answer("rewind/preview", plan);
  expect(screen.getByRole("alert").textContent).toContain("does more than was shown");
  expect(engine.untaken()).toEqual([]);
});

test("an older host is sent no parameter that it would refuse", async () => {
  await act(() => engine.list(connected("local", 2, ["rewind/preview", "rewind/apply"])));
  open();
  const params = await engine.answer("rewind/preview", aPlan({ ends: ["serve"] }));
  expect(params).toEqual({ threadId: "thread", turnId: "turn-1" });
  expect(screen.getByRole("dialog").textContent).toContain("Background work that endsserve");
});
