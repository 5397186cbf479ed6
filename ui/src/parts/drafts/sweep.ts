// An image's bytes are kept for as long as something that was not sent names it.

import { forgetImagesExcept } from "../images/attachment";
import { clearedOf, useCleared } from "./cleared";
import { useOutbox } from "./outbox";
import { useReturned } from "./returned";
import { useCutPrompts } from "./returnPrompt";
import { useDraftImages } from "./store";

/** An image that moves from one store to another is in neither for a moment. */
const SETTLE_MS = 1000;

export function followImages() {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function sweepSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => sweepImages().catch(console.warn), SETTLE_MS);
  }
  for (const store of [useDraftImages, useCleared, useOutbox, useReturned, useCutPrompts]) store.subscribe(sweepSoon);
  sweepSoon();
}

export function sweepImages(): Promise<void> {
  return forgetImagesExcept(() => {
    const prompts = [
      ...Object.keys(useCleared.getState()).flatMap(clearedOf),
      ...useOutbox.getState().prompts,
      ...useReturned.getState().prompts,
      ...Object.values(useCutPrompts.getState()).flat(),
    ];
    const lists = [...Object.values(useDraftImages.getState()), ...prompts.map((prompt) => prompt?.images)];
    return lists.flatMap((images) => images ?? []);
  });
}
