import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Dialogs } from "../parts/overlays/dialogs";
import { useRestarts } from "../parts/processes/restarts";
import { engine } from "../testing/engine";
import { aPlan, aThread, aTurn } from "../testing/fixtures";
import { clearConversation } from "./clear";
import { showSummarize } from "./SummarizeDialog";

const server = {
  id: "1",
  threadId: "thread",
  command: "serve",
  ports: [],
  leaves: true,
  mustEnd: false,
  restart: null,
};
const ending = aPlan({ ends: ["serve"], processes: [{ ...server, mustEnd: true, restart: "npm start" }] });

test("/clear asks nothing while every process goes on", async () => {
  clearConversation(aThread());
  await engine.answer("thread/read", aThread());
  await engine.answer("rewind/preview", aPlan({ processes: [server] }));
  expect(await engine.answer("thread/clear", {})).toEqual({ threadId: "thread", keepProcesses: true });
});

test("/clear asks before a process ends, and offers it again", async () => {
  render(<Dialogs />);
  clearConversation(aThread());
  await engine.answer("thread/read", aThread());
  await engine.answer("rewind/preview", ending);
  expect([screen.getByText("serve").isConnected, engine.untaken()]).toEqual([true, []]);
  await user.click(screen.getByRole("button", { name: "Clear" }));
  await engine.answer("thread/clear", {});
  expect(useRestarts.getState().thread).toEqual(["npm start"]);
});

test("a summary waits for another press if it ends what had not been shown", async () => {
  render(<Dialogs />);
  act(() => showSummarize(aThread(), { ...aTurn(2), preview: "" }, "upToHere"));
  await user.keyboard("{Enter}");
  await engine.answer("rewind/preview", ending);
  await engine.answer("rewind/preview", ending);
  expect([screen.getByText("serve").isConnected, engine.untaken()]).toEqual([true, []]);
  await user.keyboard("{Enter}");
  await engine.answer("rewind/preview", ending);
  expect((await engine.take("thread/summarize")).params).toMatchObject({ keepProcesses: true });
});
