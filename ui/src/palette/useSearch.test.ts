import { renderHook } from "@testing-library/react";
import { expect, test } from "vitest";
import { engine } from "../testing/engine";
import { connected, down } from "../testing/fixtures";
import { useSearch } from "./useSearch";

const matches = [{ thread: { id: "a", title: "A" }, turnId: "turn", turnNumber: 1, snippet: [] }];

test("matches show as each computer answers, and those that were not asked are named", async () => {
  await engine.list(connected("local"), connected("ssh:slow"), down("ssh:dead"));
  const { result } = renderHook(() => useSearch("word"));
  await engine.answer("thread/search", { matches });
  expect(result.current).toMatchObject({ matches, loading: false });
  expect(result.current.gaps.join(" ")).toMatch(/Still searching on slow.*not searched.* on dead/);
  await engine.answer("thread/search", { matches }, "ssh:slow");
  expect(result.current.matches.map(({ thread }) => thread.id)).toEqual(["a", "ssh%3Aslow/a"]);
});
