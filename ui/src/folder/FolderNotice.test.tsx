import { act, render, renderHook, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { afterEach, expect, test, vi } from "vitest";
import { firstCheckpointsOf } from "../parts/checkpoints/store";
import { Dialogs } from "../parts/overlays/dialogs";
import { engine, pickFolder } from "../testing/engine";
import { aThread } from "../testing/fixtures";
import { FolderNotice } from "./FolderNotice";
import { useFolderWatch } from "./useFolderWatch";

const away = (foundAt: string | null = null) => aThread({ folderProblem: "it is away", folderAway: { foundAt } });
const press = (name: string) => user.click(screen.getByRole("button", { name }));

async function choose(place: string | null, thread = away()) {
  render(<FolderNotice thread={thread} refresh={async () => {}} />);
  render(<Dialogs />);
  pickFolder.mockResolvedValueOnce(place);
  await press("Locate the folder");
}

afterEach(() => {
  vi.useRealTimers();
});

test("cancelling the picker locates nothing", async () => {
  await choose(null);
  expect(engine.untaken()).toEqual([]);
});

test("a refusal is shown with its way out", async () => {
  await choose("/moved");
  const locating = await engine.take("thread/locate");
  expect(locating.params).toEqual({ threadId: "thread", folder: "/moved", shorten: true });
  await locating.refuse("folderBusy", "stop it first", [{ id: "other", title: "Other" }]);
  expect(screen.getAllByRole("alert")[1]?.textContent).toBe("Stop it first.Stop that thread");
});

test("a place that the engine doubts is taken only after its warning", async () => {
  await choose("/project");
  await (await engine.take("thread/locate")).refuse("needsConfirming", "cancel and mount it");
  expect(screen.getByRole("dialog").textContent).toContain("Cancel and mount it.");
  expect(engine.untaken()).toEqual([]);
  await press("Use it as it is");
  const confirmed = { threadId: "thread", folder: "/project", confirmed: true, shorten: true };
  expect(await engine.answer("thread/locate", aThread())).toEqual(confirmed);
  expect(screen.queryByRole("dialog")).toBeNull();
});

test("the place that a link leads to takes one click", async () => {
  render(<FolderNotice thread={away("/moved")} refresh={async () => {}} />);
  await press("Use that place");
  expect(await engine.answer("thread/locate", aThread())).toEqual({
    threadId: "thread",
    folder: "/moved",
    shorten: true,
  });
});

test("a folder that is there, and cannot be used, is not offered for locating", () => {
  render(<FolderNotice thread={aThread({ folderProblem: "it is unreadable" })} refresh={async () => {}} />);
  expect(screen.getByRole("alert").textContent).toBe("It is unreadable.Check again");
});

test("the folder is looked for only while it is away, and on focus", () => {
  vi.useFakeTimers();
  const refresh = vi.fn();
  const { rerender } = renderHook((thread) => useFolderWatch(thread, refresh), { initialProps: away() });
  firstCheckpointsOf("local").setState({ "/project": { type: "failed", problem: "it is away" } });
  vi.advanceTimersByTime(7000);
  expect(refresh).toHaveBeenCalledTimes(2);

  rerender(aThread());
  vi.advanceTimersByTime(60_000);
  expect(refresh).toHaveBeenCalledTimes(2);
  expect(firstCheckpointsOf("local").getState()["/project"]).toBeUndefined();
  expect(engine.untaken()).toEqual(["thread/open"]);
  act(() => void window.dispatchEvent(new Event("focus")));
  expect(refresh).toHaveBeenCalledTimes(3);
});
