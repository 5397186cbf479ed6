import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { Changes } from "../api/generated";
import { Toaster } from "../parts/overlays/toast";
import { engine } from "../testing/engine";
import { aStatus, aThread, connected } from "../testing/fixtures";
import { CommitForm } from "./CommitForm";
import { readStatus } from "./status";

function form(id: string, concludes: Changes["concludes"] = null, ticked = ["a"]) {
  const changes = { branch: "main", files: [], stagedOnly: [], leftOut: [], concludes };
  return <CommitForm thread={aThread({ id })} changes={changes} ticked={ticked} onCommitted={() => {}} />;
}

const field = () => screen.getByRole<HTMLTextAreaElement>("textbox", { name: "Commit message" });
const press = (name: string) => user.click(screen.getByRole("button", { name }));

test("stopping a commit leaves the turn alone, and is no failure", async () => {
  render(form("stopped"));
  await user.type(field(), "Mend it");
  await press("Commit 1 file");
  await press("Stop");
  expect(await engine.answer("git/cancel", {})).toEqual({ threadId: "stopped" });
  await (await engine.take("changes/commit")).refuse("stopped", "it was stopped");
  expect(screen.getByRole("alert").dataset.tone).toBe("info");
  expect(engine.untaken()).not.toContain("turn/stop");
});

test("a commit that fails after the user has left says so, and its message is still there", async () => {
  const { rerender } = render(form("left"));
  await user.type(field(), "Mend it");
  await press("Commit 1 file");
  rerender(<Toaster />);
  await (await engine.take("changes/commit")).refuse("internal", "the hook refused");
  expect(screen.getByRole("status").textContent).toContain("The commit did not finish. The hook refused.");
  rerender(form("left"));
  expect(field().value).toBe("Mend it");
  expect(screen.getByRole("alert").textContent).toContain("The hook refused.");
});

test("a form that comes back during its commit can stop it, and cannot commit again", async () => {
  const { rerender } = render(form("back"));
  await user.type(field(), "Mend it");
  await press("Commit 1 file");
  await engine.take("changes/commit");
  rerender(<div />);
  rerender(form("back"));
  await press("Commit 1 file");
  await press("Stop");
  expect(engine.untaken()).toEqual(["git/cancel"]);
});

test("a commit in a rebase is called one step of it, and its refusal goes once the rebase is aborted", async () => {
  readStatus("rebasing");
  await engine.answer("git/status", aStatus({ operation: "rebase" }));
  render(form("rebasing", { message: "Theirs", filesOutside: 0, goesOn: true }));
  screen.getByText(/one step of the rebase, which you then continue/);
  await press("Commit this step of the rebase");
  await (await engine.take("changes/commit")).refuse("gitFailed", "markers are still in a");
  await engine.answer("git/status", aStatus({ operation: "rebase" }));
  screen.getByRole("alert");
  readStatus("rebasing");
  await engine.answer("git/status", aStatus());
  expect(screen.queryByRole("alert")).toBeNull();
});

test("an older host is sent no parameter that it would refuse", async () => {
  await engine.list(connected("local", 2, ["changes/commit"]));
  render(form("old"));
  await user.type(field(), "Mend it{Control>}{Enter}{/Control}");
  expect((await engine.take("changes/commit")).params).toEqual({ threadId: "old", paths: ["a"], message: "Mend it" });
});

test("a merge starts with git's message and needs no file, and the message for other work waits", async () => {
  const { rerender } = render(form("merging"));
  await user.type(field(), "Other work");
  rerender(form("merging", { message: "Merge it", filesOutside: 2, goesOn: false }, []));
  screen.getByText(/also takes 2 staged files/);
  await press("Commit the merge");
  expect(await engine.answer("changes/commit", { commit: "abc", files: 0 })).toMatchObject({ message: "Merge it" });
  rerender(form("merging"));
  expect(field().value).toBe("Other work");
});

test("after a hook's refusal the new branch is not made a second time", async () => {
  readStatus("branching");
  await engine.answer("git/status", aStatus());
  render(form("branching"));
  await user.type(field(), "Mend it");
  await user.click(screen.getByRole("checkbox"));
  await press("Commit 1 file");
  expect(await engine.answer("git/branch", {})).toMatchObject({ name: "mend-it" });
  await (await engine.take("changes/commit")).refuse("gitFailed", "the hook refused");
  expect(screen.getByRole("alert").textContent).toContain("on the new branch mend-it");
  await press("Commit 1 file");
  await engine.take("changes/commit");
  expect(engine.untaken()).not.toContain("git/branch");
});

test("a draft goes under what was typed, replaces only an earlier draft, and is dropped once stopped", async () => {
  render(form("drafting"));
  await press("Write it for me");
  await user.type(field(), "Mine");
  await engine.answer("git/draft", { title: "First", body: "Why" });
  expect(field().value).toBe("Mine\n\nFirst\n\nWhy");
  await press("Write it for me");
  await engine.answer("git/draft", { title: "Second", body: "" });
  await press("Write it for me");
  await press("Stop writing");
  await engine.answer("git/cancel", {});
  await engine.answer("git/draft", { title: "Late", body: "" });
  expect(field().value).toBe("Mine\n\nSecond");
});
