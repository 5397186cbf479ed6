import type { ComputerId } from "./backend";
import { listen } from "./calls";

/** Nothing watches `.git`, so a commit or a fetch by another program is found only by looking. */
const LOOK_EVERY_MS = 15_000;
/** A working agent changes the folder many times a second, and each look runs git. */
const GATHER_MS = 300;
/** A quick command never shows as running in its terminal, so what is printed this soon after Enter counts instead. */
const QUICK_COMMAND_MS = 5000;

/** Calls `look` whenever git may tell another story of the folder. Returns the way to stop. */
export function followGit(computer: ComputerId, folder: string, look: () => void): () => void {
  let gathering: ReturnType<typeof setTimeout> | undefined;
  function lookSoon() {
    gathering ??= setTimeout(() => {
      gathering = undefined;
      look();
    }, GATHER_MS);
  }
  let enteredAt = 0;
  function noteEnter({ key }: KeyboardEvent) {
    if (key === "Enter") enteredAt = Date.now();
  }
  const stopListening = listen(({ method, params }, from) => {
    if (from !== computer) return;
    if ((method === "folder/changed" || method === "terminal/changed") && params.folder === folder) lookSoon();
    if (method === "terminal/output" && Date.now() - enteredAt < QUICK_COMMAND_MS) lookSoon();
    if (method === "turn/ended" || (method === "git/step" && !params.step)) lookSoon();
  });
  const looking = setInterval(() => document.hidden || lookSoon(), LOOK_EVERY_MS);
  window.addEventListener("focus", lookSoon);
  window.addEventListener("keydown", noteEnter, true);
  return () => {
    window.removeEventListener("keydown", noteEnter, true);
    stopListening();
    clearTimeout(gathering);
    clearInterval(looking);
    window.removeEventListener("focus", lookSoon);
  };
}
