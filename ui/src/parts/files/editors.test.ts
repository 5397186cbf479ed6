import { expect, test } from "vitest";
import { commandProblem, EDITORS, ownCommand } from "./editors";
import { absolutePath } from "./paths";

test("a file's name stays one argument, whatever is in it", () => {
  const file = absolutePath("/app", "-$& `a` {line} 'b'.js");
  expect(ownCommand('"my editor" +{line} "{file}"', file, 3)).toEqual([
    "my editor",
    "+3",
    "/app/-$& `a` {line} 'b'.js",
  ]);
  expect(ownCommand("C:\\bin\\edit", absolutePath("C:\\app", "a/b.js"), 3)).toEqual([
    "C:\\bin\\edit",
    "C:\\app\\a\\b.js",
  ]);
});

test.each(["", "{file}", "edit '{file}", "sh -c 'edit {file}'"])("the command %j is refused", (command) => {
  expect(commandProblem(command)).toBeDefined();
});

test.each([
  ["code", ["--remote", "ssh-remote+me@box", "--goto", "/app/a #1.js:3"]],
  ["zed", ["ssh://me@box/app/a%20%231.js:3"]],
])("%s reaches another computer itself", (id, words) => {
  expect(EDITORS.find((editor) => editor.id === id).overSsh("me@box")("/app/a #1.js", 3)).toEqual(words);
});
