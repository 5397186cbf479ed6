import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { followCheckpoints } from "../parts/checkpoints/store";
import { engine } from "../testing/engine";
import { aTurn, connected } from "../testing/fixtures";
import { CheckpointNotice } from "./CheckpointNotice";

const place = { computer: "local", folder: "/project" };
const storage = (warning: string | null) => ({ dataDirectory: "/data", totalBytes: 0, projects: [], warning });

test("progress from before the thread was shown, then a pause, then nothing once it resumes", async () => {
  followCheckpoints();
  await engine.list(connected("local", 2));
  await engine.answer("storage/read", storage(null));
  await engine.notify({ method: "checkpoint/progress", params: { folder: "/project", done: 1200, total: 48000 } });
  const { container, rerender } = render(<CheckpointNotice place={place} />);
  await screen.findByText("1,200 of 48,000 files");

  await engine.notify({ method: "checkpoint/ended", params: { folder: "/project", problem: null } });
  await engine.answer("storage/read", storage(null));
  expect(container.textContent).toBe("");

  rerender(<CheckpointNotice place={place} latestTurn={aTurn(1, { checkpointProblem: "the disk is full" })} />);
  await engine.answer("storage/read", storage("checkpoints are paused"));
  expect(container.textContent).toContain("Checkpoints are paused.");

  await engine.notify({ method: "turn/ended", params: { threadId: "thread", turnId: "turn", status: "completed" } });
  await engine.answer("storage/read", storage(null));
  expect(container.textContent).toBe("");
});
