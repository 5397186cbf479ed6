import { act, render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { ApiError, GitStatus, GitStep } from "../api/generated";
import { Dialogs } from "../parts/overlays/dialogs";
import { Toaster } from "../parts/overlays/toast";
import { engine } from "../testing/engine";
import { aStatus, aThread, connected, down } from "../testing/fixtures";
import { showPull, showPush, showUpdate } from "./confirmations";
import { FailureNote } from "./FailureNote";
import { tellMissedOutcome } from "./missed";
import { fetchRemote, switchTo } from "./run";
import { readStatus } from "./status";
import { followSteps } from "./steps";

followSteps(tellMissedOutcome);

const PUSHING: GitStep = { kind: "push", progress: null, question: null };

const tellOf = (threadId: string, step: GitStep | null) =>
  engine.notify({ method: "git/step", params: { threadId, step } });

function aThreadWithNotes(id: string) {
  const thread = aThread({ id });
  render(
    <>
      <FailureNote thread={thread} refused="step" />
      <Toaster />
      <Dialogs />
    </>,
  );
  return thread;
}

async function becomes(threadId: string, changes: Partial<GitStatus>) {
  readStatus(threadId);
  await engine.answer("git/status", aStatus(changes));
}

test("a refusal for the step under way goes when that ends", async () => {
  const thread = aThreadWithNotes("busy");
  await tellOf("busy", PUSHING);
  fetchRemote(thread);
  await (await engine.take("git/fetch")).refuse("folderBusy", "another step is under way");
  await engine.answer("git/status", aStatus({ step: PUSHING }));
  screen.getByRole("alert");
  await tellOf("busy", null);
  expect(screen.queryByRole("alert")).toBeNull();
});

test("a refusal for want of a branch outlasts other changes, and goes once there is one", async () => {
  switchTo(aThreadWithNotes("loose"), "main");
  await (await engine.take("git/switch")).refuse("unsavedWork", "HEAD has commits that are on no branch");
  await engine.answer("git/status", aStatus({ branch: null }));
  await becomes("loose", { branch: null, next: "commit" });
  screen.getByRole("alert");
  await becomes("loose", { branch: "saved" });
  expect(screen.queryByRole("alert")).toBeNull();
});

test("a push that was refused while the link was down says so once it is back", async () => {
  aThreadWithNotes("away");
  await tellOf("away", PUSHING);
  await engine.list(down("local"));
  await engine.list(connected("local", 7));
  const error: ApiError = { code: 1, message: "tests fail", data: { code: "gitFailed", threads: [], paths: [] } };
  const status = aStatus({ lastStep: { kind: "push", outcome: { type: "refused", error } } });
  await engine.answer("git/status", status);
  await engine.answer("git/status", status);
  expect(screen.getByRole("alert").textContent).toContain("Tests fail.");
});

test.each([showPush, showPull, showUpdate])(
  "with no remote, %o gives the reason and promises nothing",
  async (show) => {
    const thread = aThreadWithNotes(show.name);
    await becomes(thread.id, {});
    act(() => show(thread));
    await engine.answer("git/status", aStatus({ remote: null, base: null, remoteProblem: "there is no remote" }));
    expect(screen.getByRole("dialog").textContent).toMatch(/There is no remote\.Close$/);
  },
);
