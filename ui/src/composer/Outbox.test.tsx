import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { DRAFT_ID } from "../new-thread/create";
import { followOrphans } from "../parts/drafts/orphans";
import { followOutbox, sendDraft } from "../parts/drafts/outbox";
import { useReturned } from "../parts/drafts/returned";
import { addImages, draftOf, imagesOf, setDraft } from "../parts/drafts/store";
import { attach } from "../parts/images/attachment";
import { followThreads } from "../parts/threads/store";
import { engine } from "../testing/engine";
import { aThread, connected, down } from "../testing/fixtures";
import { OrphanedDrafts } from "./OrphanedDrafts";
import { Outbox } from "./Outbox";

followOutbox();
const page = () => document.body.textContent;

async function loseAnswers(threadId: string, ...texts: string[]) {
  const ids = [];
  for (const text of texts) {
    act(() => void sendDraft(threadId, text, []).catch(() => {}));
    const sent = await engine.take("turn/start");
    ids.push(sent.params.promptId);
    await sent.refuse("linkLost", "dropped");
  }
  await engine.list(down("local"));
  return ids;
}

async function putBack(threadId: string, order: number[]) {
  render(<Outbox threadId={threadId} />);
  const ids = await loseAnswers(threadId, "D", "E");
  const buttons = screen.getAllByRole("button", { name: "Put back in the composer" });
  for (const index of order) await user.click(buttons[index]);
  expect(draftOf(threadId)).toBe("D\nE");
  return ids;
}

test.each([
  [0, 1],
  [1, 0],
])("prompts put back (%i, then %i) keep their order, and one that arrived leaves the draft", async (...order) => {
  const threadId = `order-${order[0]}`;
  const ids = await putBack(threadId, order);
  await engine.list(connected("local", 2));
  expect(await engine.answer("prompt/find", { turnId: "turn" })).toEqual({ threadId, promptId: ids[0] });
  await engine.answer("prompt/find", { turnId: null });
  expect(draftOf(threadId)).toBe("E");
  expect(page()).toMatch(/taken out of the composer.*had not arrived/);
});

test("after a restart too, a changed text stays, and Enter before the host's answer runs nothing twice", async () => {
  await putBack("early", [0, 1]);
  await act(() => useReturned.persist.rehydrate());
  setDraft("early", "D, changed\nE");
  await engine.list(connected("local", 2));
  act(() => void sendDraft("early", draftOf("early"), []));
  for (let asked = 0; asked < 4; asked++) await engine.answer("prompt/find", { turnId: "turn" });
  expect([draftOf("early"), engine.untaken()]).toEqual(["D, changed", []]);
  expect(page()).toContain("left alone");
});

test("the prompt and the draft of a thread that another client deleted are offered", async () => {
  followThreads();
  followOrphans();
  render(<OrphanedDrafts />);
  const [a, b] = [aThread({ id: "a", title: "A" }), aThread({ id: "b", title: "B" })];
  await engine.list(connected("local", 2));
  await engine.answer("thread/list", { threads: [a, b] });
  await loseAnswers("a", "pending");
  act(() => setDraft("b", "typed"));
  await engine.list(connected("local", 3));
  await (await engine.take("turn/start")).refuse("notFound", "no such thread");
  await (await engine.take("prompt/find")).refuse("notFound", "no such thread");
  await engine.answer("thread/list", { threads: [] });
  expect(screen.getAllByRole("textbox").map(({ value }) => value)).toEqual(["pending", "typed"]);
  expect(page()).toMatch(/“A” is no longer on this computer.*not sent, unless.*“B”.*not sent\./);
  await user.click(screen.getAllByRole("button", { name: "Discard" })[0]);
  expect([draftOf("a"), draftOf("b")]).toEqual(["", "typed"]);

  const image = attach("shot.png", "data:,");
  act(() => addImages("b", [image]));
  await screen.findByRole("img", { name: "shot.png" });
  await user.click(screen.getByRole("button", { name: "Use in a new thread" }));
  expect([draftOf(DRAFT_ID), imagesOf(DRAFT_ID), page()]).toEqual(["typed", [image], ""]);
});
