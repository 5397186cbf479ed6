import { expect, test } from "vitest";
import { returnPrompt, withdrawReturned } from "./returnPrompt";
import { draftOf, imagesOf, setDraft } from "./store";

const prompt = (number: number) => ({
  turnId: `turn-${number}`,
  text: `prompt ${number}`,
  images: [`image-${number}`],
});
const draft = (threadId: string) => [draftOf(threadId), ...imagesOf(threadId).map(({ origin }) => origin.imageId)];

test("a returned prompt takes the place of the one before, and each Bring back reverses one", async () => {
  setDraft("a", "typed");
  await returnPrompt("a", prompt(3));
  await returnPrompt("a", prompt(2));
  expect(draft("a")).toEqual(["prompt 2\ntyped", "image-2"]);
  withdrawReturned("a");
  expect(draft("a")).toEqual(["prompt 3\ntyped", "image-3"]);
  withdrawReturned("a");
  withdrawReturned("a");
  expect(draft("a")).toEqual(["typed"]);
});

test("one that was changed stays, with its images", async () => {
  await returnPrompt("b", prompt(3));
  setDraft("b", "prompt 3, but better");
  withdrawReturned("b");
  expect(draft("b")).toEqual(["prompt 3, but better", "image-3"]);
});
