import { expect, test, vi } from "vitest";
import type { FileDiff } from "../api/generated";
import { Reader } from "./reader";

function aReader() {
  const asked = new Map<string, (version: string) => void>();
  const side = { type: "absent" } as const;
  const load = (path: string) =>
    new Promise<FileDiff>((resolve) =>
      asked.set(path, (version) => resolve({ old: side, new: side, oldMode: null, newMode: null, hunks: [], version })),
    );
  const onRead = vi.fn();
  const reader = new Reader(onRead);
  reader.readWith(load);
  async function answer(path: string, version = "1") {
    onRead.mockClear();
    asked.get(path)?.(version);
    asked.delete(path);
    await vi.waitFor(() => expect(onRead).toHaveBeenCalled());
  }
  return { reader, load, answer, waiting: () => [...asked.keys()] };
}

test("a few files are read at a time, and those that were scrolled past are not read", async () => {
  const { reader, answer, waiting } = aReader();
  reader.want([..."abcdef"]);
  expect(waiting()).toEqual([..."abcd"]);
  reader.want(["z"]);
  await answer("a");
  await answer("b");
  expect(waiting()).toEqual([..."cdz"]);
});

test("a file is read again if the folder changed while it was read, and stays the same if it did not differ", async () => {
  const { reader, load, answer, waiting } = aReader();
  reader.want(["a"]);
  reader.readWith(load);
  await answer("a");
  const first = reader.reads.get("a");
  expect(waiting()).toEqual(["a"]);
  await answer("a");
  expect(reader.reads.get("a")).toBe(first);
  expect(waiting()).toEqual([]);
});
