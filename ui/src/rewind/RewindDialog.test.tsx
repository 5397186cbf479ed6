import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { describe, expect, test, vi } from "vitest";
import type { Plan } from "../api/generated";
import { engine } from "../testing/engine";
import { aFile, aPlan, aThread, aTurn } from "../testing/fixtures";
import { RewindDialog } from "./RewindDialog";

const target = { threadId: "thread", turnId: "turn-1", keepProcesses: true };
const withFiles = aPlan({ previewId: "second", scope: "both", files: [aFile("a.txt")], note: "The files go back." });
const shared = { code: "sharedFolder", message: "“Docs” worked here since", threads: [] };
const OWN = "Only this thread's changes";

async function open(first: Plan = aPlan()) {
  const onClose = vi.fn();
  const { unmount } = render(<RewindDialog thread={aThread()} turn={aTurn(1)} onClose={onClose} />);
  expect(await engine.answer("rewind/preview", first)).toEqual(target);
  return { onClose, unmount };
}

const choose = (name: string) => user.click(screen.getByRole("radio", { name }));
const press = (name: string) => user.click(screen.getByRole("button", { name }));
const text = () => screen.getByRole("dialog").textContent;

test("an agent whose conversation stays whole is asked nothing, and told why", async () => {
  const reason = "Cursor cannot cut its conversation, so it stays whole.";
  const plan = { ...withFiles, scope: "files", turnsCut: 0, choices: { type: "filesOnly", reason } };
  const { onClose } = await open(plan);
  expect(screen.queryByRole("radio")).toBeNull();
  expect(text()).toContain(reason);
  expect(text()).not.toContain("Leaving the conversation");
  await press("Rewind");
  expect(await engine.answer("rewind/apply", plan)).toEqual({ ...target, previewId: "second" });
  expect(onClose).toHaveBeenCalled();
});

test.each([false, true])("the conversation can be cut as well, and a retelling (%s) says so", async (retold) => {
  const choices = { type: "filesOnly", reason: "It stays whole.", retold };
  await open(aPlan({ scope: "files", turnsCut: 0, choices }));
  const box = screen.getByRole("checkbox", { name: "Also cut the conversation", checked: false });
  expect(text().includes("retelling")).toBe(retold);
  await user.click(box);
  await engine.answer("rewind/preview", { ...withFiles, choices });
  await press("Rewind");
  expect((await engine.take("rewind/apply")).params).toEqual({ ...target, scope: "both", previewId: "second" });
});

test("the way out of a missing checkpoint is to cut only the conversation", async () => {
  render(<RewindDialog thread={aThread()} turn={aTurn(1)} onClose={() => {}} />);
  await (await engine.take("rewind/preview")).refuse("noCheckpoint", "the files cannot go back");
  expect(screen.getByRole("button", { name: "Rewind" }).disabled).toBe(true);
  await press("Cut only the conversation");
  await press("Rewind");
  await engine.answer("rewind/preview", aPlan({ choices: { type: "filesOnly", reason: "stays whole", retold: true } }));
  expect(engine.untaken(), "a retelling is seen before it is applied").toEqual([]);
  expect(text()).toContain("The files cannot go back.");
  expect(text()).not.toContain("stays whole");
  await press("Rewind");
  expect((await engine.take("rewind/apply")).params).toEqual({ ...target, scope: "conversation", previewId: "first" });
});

test("without a checkpoint the files cannot be chosen, and the reason is given", async () => {
  const filesUnavailable = "that reply kept no checkpoint of the files";
  await open(aPlan({ choices: { type: "whatGoesBack", filesUnavailable } }));
  const description = "That reply kept no checkpoint of the files.";
  expect(screen.getByRole("radio", { name: "Conversation and files", description }).disabled).toBe(true);
  expect(screen.getByRole("checkbox", { name: OWN }).disabled).toBe(true);
  expect(screen.getByRole("radio", { checked: true }).value).toBe("conversation");
});

test("a plan is summed up, and a long one is drawn in part", async () => {
  const files = Array.from({ length: 1500 }, (_, n) => aFile(`file-${n}`, { added: 2 }));
  const skipped = [{ path: "video.mp4", reason: "larger than 50 MB" }];
  await open(aPlan({ files, skipped, ends: ["npm run dev"] }));
  for (const part of ["1,500 files, +3,000 −1,500", "1,400 left", "video.mp4", "larger than 50 MB", "npm run dev"]) {
    expect(text()).toContain(part);
  }
});

test("a late answer for an earlier choice is neither shown nor applied", async () => {
  await open();
  await choose("Conversation and files");
  const late = await engine.take("rewind/preview");
  await choose("Conversation only");
  await engine.answer("rewind/preview", aPlan({ previewId: "third" }));
  await late.answer(withFiles);
  expect(text()).not.toContain("a.txt");
  await press("Rewind");
  expect((await engine.take("rewind/apply")).params).toEqual({ ...target, scope: "conversation", previewId: "third" });
});

test("a stale plan is refreshed, and waits for another press", async () => {
  const { onClose } = await open();
  await press("Rewind");
  await (await engine.take("rewind/apply")).refuse("stalePreview", "the plan changed");
  await press("Rewind");
  await engine.answer("rewind/preview", aPlan({ previewId: "fresh", note: "3 turns leave." }));
  expect(text()).toContain("nothing was rewound");
  expect(text()).toContain("3 turns leave.");
  expect(engine.untaken()).toEqual([]);
  expect(onClose).not.toHaveBeenCalled();
  await press("Rewind");
  expect((await engine.take("rewind/apply")).params.previewId).toBe("fresh");
});

test("only this thread's changes is offered without More choices, and adds the files", async () => {
  await open();
  await user.click(screen.getByRole("checkbox", { name: OWN }));
  expect((await engine.take("rewind/preview")).params).toEqual({ ...target, scope: "both", ownChangesOnly: true });
});

describe("in a shared folder", () => {
  const moved = { code: "headMoved", message: "git has moved", threads: [] };
  const banners = () => screen.queryAllByRole("alert").map(({ textContent }) => textContent);

  test("one warning stays through every choice, and no card promises anything", async () => {
    await open(aPlan({ warnings: [{ ...shared, changedNothing: true }] }));
    const warning = [`“Docs” worked here since. That thread changed no file.${OWN}`];
    expect([banners(), screen.queryByRole("checkbox")]).toEqual([warning, null]);
    await choose("Conversation and files");
    expect(banners()).toEqual(warning);
    expect(screen.getByRole("radiogroup").textContent).toBe("Conversation onlyConversation and files");
    await engine.answer("rewind/preview", aPlan({ warnings: [shared, moved] }));
    expect(banners()).toEqual([`“Docs” worked here since.${OWN}`]);
    expect(text()).toContain("git has moved.");
  });

  test("the way out is not offered again once it is taken, even if that plan is refused", async () => {
    await open(aPlan({ warnings: [shared] }));
    await press(OWN);
    expect(document.activeElement).toBe(screen.getByRole("checkbox", { name: OWN, checked: true }));
    expect(banners()).toEqual([]);
    await (await engine.take("rewind/preview")).refuse("folderBusy", "files would move while “Docs” works");
    expect(banners()).toEqual(["Files would move while “Docs” works.Try again"]);
    expect(screen.queryByRole("button", { name: OWN })).toBeNull();
  });

  test("a refusal has one way out, says that nothing was changed, and leaves the cut to be ticked", async () => {
    render(<RewindDialog thread={aThread()} turn={aTurn(1)} onClose={() => {}} />);
    await (await engine.take("rewind/preview")).refuse("sharedFolder", "the files must stay");
    const choices = { type: "filesOnly", reason: "Cursor has no way to cut", retold: true };
    const withoutFiles = aPlan({ choices, warnings: [{ ...shared, changedNothing: true }] });
    expect(await engine.answer("rewind/preview", withoutFiles)).toEqual({ ...target, scope: "conversation" });
    expect(banners()).toEqual([`The files must stay. That thread changed no file.${OWN}`]);
    expect(screen.getByRole("checkbox").labels[0].textContent).toBe("Also cut the conversation");
    expect(screen.getByRole("button", { name: "Rewind" }).disabled).toBe(true);
    await press(OWN);
    expect((await engine.take("rewind/preview")).params).toEqual({ ...target, ownChangesOnly: true });
  });
});

describe("Rewind, pressed before the plan for the choice has come,", () => {
  async function pressEarly(first?: Plan) {
    const opened = await open(first);
    await choose("Conversation and files");
    await user.dblClick(screen.getByRole("button", { name: "Rewind" }));
    expect(text()).toContain("as soon as the plan is ready");
    expect(engine.untaken()).toEqual(["rewind/preview"]);
    return opened;
  }

  test("applies that plan, once", async () => {
    await pressEarly();
    await engine.answer("rewind/preview", withFiles);
    expect(await engine.answer("rewind/apply", withFiles)).toEqual({ ...target, scope: "both", previewId: "second" });
    expect(engine.untaken()).toEqual([]);
  });

  test("goes on past a warning that was on screen", async () => {
    await pressEarly(aPlan({ warnings: [shared] }));
    await engine.answer("rewind/preview", aPlan({ warnings: [shared] }));
    expect(engine.untaken()).toEqual(["rewind/apply"]);
  });

  test.each([
    ["a new warning", aPlan({ warnings: [shared] })],
    ["another scope", aPlan()],
    ["background work to end", { ...withFiles, ends: ["npm run dev"] }],
  ])("stops at %s, and says so", async (_, plan) => {
    await pressEarly();
    await engine.answer("rewind/preview", plan);
    expect(engine.untaken()).toEqual([]);
    expect(text()).toContain("Nothing was rewound yet");
  });

  test("is forgotten after a refusal", async () => {
    await pressEarly();
    await (await engine.take("rewind/preview")).refuse("restoreBlocked", "locked/a.txt: its folder is read-only");
    expect(screen.getByRole("alert").textContent).toContain("locked/a.txt: its folder is read-only");
    await press("Try again");
    await engine.answer("rewind/preview", withFiles);
    expect(engine.untaken()).toEqual([]);
  });

  test("is forgotten once the dialog has closed", async () => {
    (await pressEarly()).unmount();
    await engine.answer("rewind/preview", withFiles);
    expect(engine.untaken()).toEqual([]);
  });
});
