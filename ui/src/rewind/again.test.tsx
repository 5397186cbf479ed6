import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { beforeEach, expect, test } from "vitest";
import type { Plan } from "../api/generated";
import { forgetCutPrompts } from "../parts/drafts/returnPrompt";
import { draftOf, forgetDraft, setDraft } from "../parts/drafts/store";
import { Dialogs } from "../parts/overlays/dialogs";
import { Toaster } from "../parts/overlays/toast";
import { engine } from "../testing/engine";
import { aFile, aPlan, aThread, aTurn } from "../testing/fixtures";
import { editPrompt, retryTurn } from "./again";
import { bringBackLabel, showBringBack } from "./BringBackDialog";

const turn = aTurn(2, { prompt: "Draw it" });
const press = (name: string) => user.click(screen.getByRole("button", { name }));

beforeEach(() => {
  forgetDraft("thread");
  forgetCutPrompts("thread");
  render(<Dialogs />);
  render(<Toaster />);
});

/** Returns what the dialog said would happen. */
async function goBack(how: typeof editPrompt, label: string, changes: Partial<Plan> = {}) {
  const plan = aPlan({ prompt: turn.prompt, ...changes });
  act(() => how(aThread(), turn));
  await engine.answer("thread/read", aThread({ turns: [turn] }));
  expect(await engine.answer("rewind/preview", plan)).toEqual({
    threadId: "thread",
    turnId: turn.id,
    before: true,
    keepProcesses: true,
  });
  const said = screen.getByRole("dialog").textContent;
  await press(label);
  await engine.answer("rewind/apply", plan);
  return said;
}

async function bringBack(changes: object) {
  const plan = { ...aPlan(), editedSince: [], turns: 0, asFork: false, changesSlate: false, ...changes };
  await engine.answer("thread/read", aThread());
  const params = await engine.answer("rewind/previewBringBack", plan);
  await press("Bring back");
  await engine.answer("rewind/bringBack", plan);
  return params;
}

test("Retry says so, sends the prompt, and leaves the draft", async () => {
  setDraft("thread", "half a thought");
  expect(await goBack(retryTurn, "Rewind and retry")).toContain("The prompt is then sent again. Your draft stays.");
  expect((await engine.answer("turn/start", { turnId: "new" })).text).toBe("Draw it");
  expect(draftOf("thread")).toBe("half a thought");
});

test("a retry that is refused leaves the prompt in the composer, and says why", async () => {
  await goBack(retryTurn, "Rewind and retry");
  await (await engine.take("turn/start")).refuse("folderMissing", "the folder is away");
  expect(draftOf("thread")).toBe("Draw it");
  expect(screen.getByRole("status").textContent).toContain("not sent. The folder is away.");
});

test.each([
  [false, ""],
  [true, "Draw it"],
])("after Bring back, with its turn cut (%s), an edited turn's prompt leaves the draft as %j", async (cut, draft) => {
  expect(await goBack(editPrompt, "Rewind")).toContain("The prompt returns to the composer.");
  expect(draftOf("thread")).toBe("Draw it");
  await press("Bring back turns");
  expect(await bringBack({ turns: 1 })).toEqual({ threadId: "thread", untilTurns: true, keepProcesses: true });
  await engine.answer("history/read", { turns: [{ id: turn.id, cut }], states: [] });
  expect(draftOf("thread")).toBe(draft);
});

test("a rewind that took only files and the slate offers Bring back, of that rewind alone", async () => {
  await goBack(editPrompt, "Rewind", { turnsCut: 0, changesSlate: true, prompt: null });
  await press("Bring back");
  expect(await bringBack({ changesSlate: true })).toEqual({ threadId: "thread", keepProcesses: true });
});

test.each([
  [{ turns: 2, changesSlate: true, files: [aFile("a")] }, "Brought back 2 turns, the slate and 1 file."],
  [{ changesSlate: true }, "Brought back the slate."],
  [{}, "Nothing came back: no turn, file or slate changed."],
])("Bring back says what came back: %#", async (changes, words) => {
  act(() => showBringBack("thread"));
  await bringBack(changes);
  expect(screen.getByRole("status").textContent).toBe(words);
});

test("the menu promises turns only if some are cut", () => {
  const labels = [true, false].map((hasCutTurns) => bringBackLabel(aThread({ canBringBack: true, hasCutTurns })));
  expect(labels).toEqual(["Bring back turns", "Bring back files and slate"]);
});
