import { expect, test } from "vitest";
import { aThread } from "../../testing/fixtures";
import { useThreads } from "../threads/store";
import { baseOf, loneFileOf } from "./loneFile";

test.each([
  ["/project", undefined],
  ["/project/config/.env", "config/.env"],
  ["/project-notes/a.txt", "/project-notes/a.txt"],
])("a state of %s names the file %s", (folder, file) => {
  expect(loneFileOf({ folder }, "/project")).toBe(file);
});

test("the paths of one file's span are relative to the folder that it is in", () => {
  useThreads.setState({ threads: [aThread({ worktree: { root: "/project", branch: "try", origin: "/main" } })] });
  expect(["/project", "/main", "/project/.env"].map((folder) => baseOf({ computer: "local", folder }))).toEqual([
    "/project",
    "/main",
    "/project/",
  ]);
});
