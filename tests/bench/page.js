// What the window's benchmark does and times inside the page. Each result is in milliseconds.

const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const scroller = () => document.querySelector("[aria-label=Conversation]");
const composer = () => document.querySelector("textarea[aria-label=Prompt]");
const changes = () => document.querySelector("[aria-label='Changed lines']");
const latest = (number) => document.querySelector(`article[aria-label="Turn ${number}"]`);

async function timed(work) {
  await frame();
  const start = performance.now();
  await work();
  await frame();
  return performance.now() - start;
}

async function until(holds) {
  while (!holds()) await frame();
}

function type(text) {
  composer().focus();
  document.execCommand("insertText", false, text);
}

async function runTurn(script, number, eachFrame = () => {}) {
  type(script);
  await frame();
  composer().dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true }));
  await until(() => eachFrame() ?? (latest(number) && !latest(number).querySelector("[role=status]")));
}

window.bench = {
  open(title, turns) {
    const row = [...document.querySelectorAll("nav button")].find((row) => row.firstChild?.textContent === title);
    return timed(async () => {
      row.click();
      await until(() => document.querySelector("h1")?.textContent === title && (turns === 0 || latest(turns)));
    });
  },

  async openRewind() {
    const buttons = (name) => [...document.querySelectorAll("button")].filter((each) => each.textContent === name);
    buttons("Rewind to here").at(-1).click();
    await until(() => buttons("Rewind").some((button) => !button.matches(":disabled, [aria-disabled=true]")));
  },

  async scroll() {
    const took = await timed(async () => {
      for (let step = 0; step < 40; step++) {
        scroller().dispatchEvent(new WheelEvent("wheel", { deltaY: -100, bubbles: true }));
        scroller().scrollBy(0, -100);
        await frame();
      }
    });
    [...document.querySelectorAll("button")].find((button) => button.textContent === "Latest").click();
    return took;
  },

  async type() {
    const took = await timed(async () => {
      for (const letter of "the quick brown fox jumps over the lazy dog") {
        type(letter);
        await frame();
      }
    });
    composer().select();
    document.execCommand("delete");
    return took;
  },

  /** Until the first file's lines show. */
  openChanges: () =>
    timed(async () => {
      document.querySelector("button[title=Changes]").click();
      await until(() => changes()?.querySelector("[data-kind=added]"));
    }),

  /** Scrolls through some files, until all that are then in view show their lines, and closes the pane. */
  async scrollChanges() {
    const took = await timed(async () => {
      for (let step = 0; step < 40; step++) {
        changes().scrollBy(0, 100);
        await frame();
      }
      await until(() => !changes().querySelector("[data-type=unread]"));
    });
    document.querySelector("button[title=Changes]").click();
    return took;
  },

  turn: (script, number) => timed(() => runTurn(script, number)),

  /** The longest that the page went without a frame. */
  async stall(script, number) {
    let [last, longest] = [performance.now(), 0];
    const note = () => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    };
    await runTurn(script, number, note);
    await frame();
    note();
    return longest;
  },
};
