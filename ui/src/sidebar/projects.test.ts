import { expect, test } from "vitest";
import { aThread } from "../testing/fixtures";
import { groupByProject } from "./projects";

function outline(...threads: [id: string, folder: string, parentId?: string][]) {
  const projects = groupByProject(threads.map(([id, folder, parentId = null]) => aThread({ id, folder, parentId })));
  return projects.map(({ name, rows }) => [name, ...rows.map(({ thread, depth }) => "-".repeat(depth) + thread.id)]);
}

test("sub-threads follow their parent at any depth, whatever their folder", () => {
  expect(outline(["c", "/app", "b"], ["x", "/site"], ["b", "/site", "a"], ["a", "/app"], ["y", "/site"])).toEqual([
    ["site", "x", "y"],
    ["app", "a", "-b", "--c"],
  ]);
});

test("a thread whose parent is gone is still listed", () => {
  expect(outline(["b", "/app", "a"])).toEqual([["app", "b"]]);
});

test("folders of one name are told apart", () => {
  const names = outline(["a", "/one/app"], ["b", "/two/app"], ["c", "/app"], ["d", "/two/site"]).map(([name]) => name);
  expect(names).toEqual(["one/app", "two/app", "app", "site"]);
});
