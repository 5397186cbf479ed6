import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { GitStep, QuestionKind } from "../api/generated";
import { Dialogs } from "../parts/overlays/dialogs";
import { engine } from "../testing/engine";
import { aStatus, connected, down } from "../testing/fixtures";
import { readPullRequest } from "./pullRequest";
import { Questions } from "./Questions";
import { readStatus } from "./status";
import { followSteps, useSteps } from "./steps";
import { branchNameFrom, standing } from "./words";

followSteps(() => {});

const asking = (kind: QuestionKind): GitStep => ({
  kind: "push",
  progress: null,
  question: { id: "q", kind, text: "?" },
});
const announce = (threadId: string, step: GitStep | null) =>
  engine.notify({ method: "git/step", params: { threadId, step } });

test("a status that was overtaken does not bring an ended step back", async () => {
  readStatus("raced");
  const read = await engine.take("git/status");
  await announce("raced", null);
  await read.answer(aStatus({ step: asking("secret") }));
  expect(useSteps.getState().raced).toBeUndefined();
});

test("another thread's question goes with the link and returns with it, and Enter never says yes", async () => {
  render(
    <>
      <Questions inView="this" />
      <Dialogs />
    </>,
  );
  await announce("other", asking("yesOrNo"));
  expect(document.activeElement).toBe(document.body);
  await engine.list(down("local"));
  expect(screen.queryByRole("alert")).toBeNull();
  await engine.list(connected("local", 2));
  await engine.answer("git/status", aStatus({ step: asking("yesOrNo") }));
  await user.click(screen.getByRole("button", { name: "Answer" }));
  await user.keyboard("{Enter}");
  expect(engine.untaken()).toEqual([]);
  await user.click(screen.getByRole("button", { name: "No" }));
  expect(await engine.answer("git/answer", {})).toEqual({ threadId: "other", questionId: "q", answer: "no" });
  await announce("other", null);
});

test("the forge is not asked on the default branch, nor twice within the pause", async () => {
  readStatus("forge");
  await engine.answer("git/status", aStatus());
  readPullRequest("forge");
  expect(engine.untaken()).toEqual([]);
  readStatus("forge");
  await engine.answer("git/status", aStatus({ branch: "fix", isDefaultBranch: false }));
  readPullRequest("forge", 60_000);
  readPullRequest("forge", 60_000);
  expect(engine.untaken()).toEqual(["pullRequest/read"]);
});

test.each([
  ["fix: Don't crash on ~/a..b\n\nBecause", "fix-dont-crash-on-a-b"],
  ["Größe ändern", "größe-ändern"],
  ["Make the very long subject of this commit shorter", "make-the-very-long-subject-of-this"],
  ["???", ""],
])("%j suggests the branch %j", (text, name) => expect(branchNameFrom(text)).toBe(name));

test("the standing names the upstream, and the base where that is another", () => {
  expect(standing(aStatus({ behind: 1, behindBase: 1 }))).toBe("1 commit behind origin/main, as last fetched.");
  expect(standing(aStatus({ upstream: "origin/fix", ahead: 2, behindBase: 3 }))).toBe(
    "2 commits ahead of origin/fix, as last fetched. It lacks 3 commits of origin/main.",
  );
});
