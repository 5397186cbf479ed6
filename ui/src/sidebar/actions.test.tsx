import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Toaster } from "../parts/overlays/toast";
import { placeKey } from "../parts/threads/place";
import { selectedThread, selectThread, useThreads } from "../parts/threads/store";
import { engine } from "../testing/engine";
import { aThread } from "../testing/fixtures";
import { THREAD_ACTIONS, toggleArchived } from "./actions";
import { listedThreads, unfoldTo, useFolds } from "./folds";

test("the key for waiting threads visits each in turn, oldest first", () => {
  const waiting = (id: string) => aThread({ id, status: "waiting" });
  useThreads.setState({ threads: [aThread({ id: "idle" }), waiting("C"), waiting("B"), waiting("A")] });
  selectThread("idle");
  const action = THREAD_ACTIONS.find(({ id }) => id === "thread.nextInNeed");
  const visited = [1, 2, 3, 4].map(() => {
    action?.offer?.(selectedThread())?.();
    return selectedThread()?.id;
  });
  expect(visited).toEqual(["A", "B", "C", "A"]);
});

test("going to a thread opens its project and its parents, and no other fold", () => {
  const under = (id: string, parentId: string) => aThread({ id, parentId });
  useThreads.setState({
    threads: [aThread({ id: "a" }), under("b", "a"), under("c", "b"), under("d", "a"), under("e", "d")],
  });
  useFolds.setState({ [placeKey({ computer: "local", folder: "/project" })]: true, a: true, b: true, d: true });
  unfoldTo("e");
  expect(listedThreads()).toEqual(["a", "b", "d", "e"]);
});

test("archiving takes the tree, and the toast restores only what that moved", async () => {
  const parent = aThread({ id: "parent" });
  const under = [
    aThread({ id: "live", parentId: "parent" }),
    aThread({ id: "old", parentId: "parent", archived: true }),
  ];
  useThreads.setState({ threads: [parent, ...under] });
  render(<Toaster />);
  toggleArchived(parent);
  expect(await engine.answer("thread/mark", {})).toEqual({ threadId: "parent", archived: true, tree: true });
  await engine.answer("thread/list", { threads: [parent, ...under].map((each) => ({ ...each, archived: true })) });
  await user.click(await screen.findByRole("button", { name: "Restore" }));
  for (const threadId of ["parent", "live"]) {
    expect((await engine.take("thread/mark")).params).toEqual({ threadId, archived: false });
  }
  expect(engine.untaken()).toEqual([]);
});
