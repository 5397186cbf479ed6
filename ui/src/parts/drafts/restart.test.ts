import { beforeEach, expect, test, vi } from "vitest";

const { disk, sent } = vi.hoisted(() => ({ disk: new Map<string, string>(), sent: vi.fn() }));
vi.mock("idb-keyval", () => ({
  get: async (key: string) => disk.get(key),
  set: async (key: string, value: string) => disk.set(key, value),
  keys: async () => [...disk.keys()],
  delMany: async (keys: string[]) => keys.map((key) => disk.delete(key)),
}));
vi.mock("../../api/calls", async (original) => ({ ...(await original()), call: sent }));

/** The page's modules, with nothing but what was stored. */
async function start() {
  vi.resetModules();
  return {
    ...(await import("../images/attachment")),
    ...(await import("./cleared")),
    ...(await import("./kept")),
    ...(await import("./orphans")),
    ...(await import("./outbox")),
    ...(await import("./returnPrompt")),
    ...(await import("./send")),
    ...(await import("./store")),
    ...(await import("./sweep")),
  };
}

beforeEach(() => {
  disk.clear();
  localStorage.clear();
  sent.mockReset();
});

test("the images of a draft, a cleared draft and an unanswered prompt outlast a restart, and go with their thread", async () => {
  let page = await start();
  sent.mockReturnValue(new Promise(() => {}));
  page.addImages("a", [page.attach("cleared", "data:,1")]);
  page.clearDraft("a");
  page.sendDraft("a", "on its way", [page.attach("sending", "data:,2")]);
  page.addImages("a", [page.attach("drafted", "data:,3")]);
  page.attach("removed", "data:,4");
  page.keep("a note", "typed");

  page = await start();
  await page.sweepImages();
  page.takeBack(page.useOutbox.getState().prompts[0], false);
  const images = [...page.clearedOf("a")[0].images, ...page.imagesOf("a")];
  expect(await Promise.all(images.map(page.sourceOf))).toEqual(["data:,1", "data:,2", "data:,3"]);
  expect([disk.size, page.keptAt("a note")]).toEqual([3, "typed"]);

  page.discardDraft("a");
  await page.sweepImages();
  expect([disk.size, page.keptAt("a note")]).toEqual([0, undefined]);
});

test("a prompt whose image is gone is not sent without it", async () => {
  const page = await start();
  const sending = page.sendDraft("a", "look", [{ key: "gone", name: "shot.png" }]);
  await expect(sending).rejects.toMatchObject({ message: expect.stringContaining("“shot.png” was not kept") });
  expect([page.draftOf("a"), page.imagesOf("a").length, sent.mock.calls]).toEqual(["look", 1, []]);
});

test("a returned prompt can be withdrawn after a restart", async () => {
  await (await start()).returnPrompt("a", { turnId: "turn", text: "again", images: ["image"] });
  const page = await start();
  expect(page.draftOf("a")).toBe("again");
  page.withdrawReturned("a");
  expect([page.draftOf("a"), page.imagesOf("a")]).toEqual(["", []]);
});

test("a prompt that is not the draft leaves it alone, and is not overtaken while its images are read", async () => {
  const page = await start();
  sent.mockImplementation(async (method) => {
    if (method === "image/read") return { mediaType: "image/gif", data: "R0lG" };
    throw new Error("refused");
  });
  page.setDraft("a", "typed");
  const results = await Promise.allSettled([page.sendPrompt("a", "first", ["image"]), page.sendPrompt("a", "second")]);
  expect(sent.mock.calls.slice(1).map(([, { text, images }]) => [text, images])).toEqual([
    ["first", [{ data: "R0lG" }]],
    ["second", undefined],
  ]);
  expect([results.map(({ status }) => status), page.draftOf("a")]).toEqual([["rejected", "rejected"], "typed"]);
});
