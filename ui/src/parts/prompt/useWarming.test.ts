import { renderHook } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { engine } from "../../testing/engine";
import { useWarming } from "./useWarming";

type Arguments = Parameters<typeof useWarming>;

function mount(...initialProps: Arguments) {
  const { rerender } = renderHook((props: Arguments) => useWarming(...props), { initialProps });
  return (...props: Arguments) => {
    engine.reset();
    rerender(props);
    return engine.untaken();
  };
}

const thread = { threadId: "a", after: "one" };

test("typing asks once, and again after a rewind, a turn or a long while", async () => {
  const now = vi.spyOn(performance, "now").mockReturnValue(0);
  const show = mount("", thread);
  show("h", thread);
  expect((await engine.take("thread/open")).params).toEqual({ threadId: "a", warm: true });
  expect(show("hi", thread)).toEqual([]);
  expect(show("hi", { threadId: "a" })).toEqual(["thread/open"]);
  expect(show("hi there", undefined)).toEqual([]);
  expect(show("hi there", thread)).toEqual(["thread/open"]);
  now.mockReturnValue(60_000);
  expect(show("hi there!", thread)).toEqual(["thread/open"]);
  now.mockRestore();
});

test("a draft that was left, a blank and the name of a command start nothing", () => {
  const show = mount("left", undefined);
  for (const text of ["left", " ", "/", "/rewind"]) expect(show(text, thread)).toEqual([]);
  expect(show("/review this", { computer: "local", folder: "/app", agent: "claude" })).toEqual(["agent/warm"]);
});
