import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { keptAt } from "../parts/drafts/kept";
import { useCutPrompts } from "../parts/drafts/returnPrompt";
import { Dialogs } from "../parts/overlays/dialogs";
import { engine } from "../testing/engine";
import { aPlan, aThread, aTurn } from "../testing/fixtures";
import { showSummarize } from "./SummarizeDialog";

test("the instructions outlast a failure, and the prompt returns with its images", async () => {
  const turn = aTurn(2, { images: ["picture"] });
  async function summarize(keys: string) {
    act(() => showSummarize(aThread(), { ...turn, preview: "Draw it" }, "fromHere"));
    await engine.answer("rewind/preview", aPlan());
    await user.keyboard(`${keys}{Enter}`);
    await engine.answer("rewind/preview", aPlan());
    await engine.answer("thread/read", aThread({ turns: [turn] }));
    return engine.take("thread/summarize");
  }
  render(<Dialogs />);
  await (await summarize("keep the names")).refuse("linkLost", "dropped");
  await user.click(screen.getByRole("button", { name: "Close" }));

  const second = await summarize("");
  expect(second.params.instructions).toBe("keep the names");
  await second.answer({ prompt: "Draw it" });
  expect(useCutPrompts.getState().thread).toMatchObject([{ text: "Draw it", images: [expect.anything()] }]);
  expect(keptAt("thread summary")).toBeUndefined();
});
