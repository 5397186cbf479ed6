import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { engine } from "../../testing/engine";
import { placeAt } from "../markdown/addresses";
import { Markdown } from "../markdown/Markdown";
import { useSelection } from "../threads/store";
import { findMentions, resolveFiles } from "./mentions";
import { viewingIn } from "./store";

test.each([
  ["See lib/index.js:30.", ["lib/index.js:30", "lib/index.js", 30]],
  ["(lib/a.js:30:5)", ["lib/a.js:30:5", "lib/a.js", 30]],
  ["a.js:30-40", ["a.js:30-40", "a.js", 30, 40]],
  ["a.js#L30-L40", ["a.js#L30-L40", "a.js", 30, 40]],
  ["a.ts(30,5): error", ["a.ts(30,5)", "a.ts", 30]],
  ['File "/x/a.py", line 30, in f', ['/x/a.py", line 30', "/x/a.py", 30]],
  ['File "my app/a.py", line 3', ['my app/a.py", line 3', "my app/a.py", 3]],
  ["Edit README.md.", ["README.md", "README.md"]],
  ["Makefile:12: ***", ["Makefile:12", "Makefile", 12]],
  ["at file:///x/a%20b.mjs:3:9", ["file:///x/a%20b.mjs:3:9", "/x/a b.mjs", 3]],
  ["C:\\x\\a.cs:7", ["C:\\x\\a.cs:7", "C:\\x\\a.cs", 7]],
  ["[app/(shop)/[id].tsx:2]", ["app/(shop)/[id].tsx:2", "app/(shop)/[id].tsx", 2]],
  ["в документы/größe.txt:2", ["документы/größe.txt:2", "документы/größe.txt", 2]],
  ["文档/说明.md", ["文档/说明.md", "文档/说明.md"]],
  ["请看lib/a.js中的", ["lib/a.js", "lib/a.js"]],
  ["+++ b/lib/a.js", ["lib/a.js", "lib/a.js"]],
])("%s names a file", (text, wanted) => {
  const found = findMentions(text).map(({ start, end, path, line, lastLine }) =>
    [text.slice(start, end), path, line, lastLine].filter(Boolean),
  );
  expect(found).toContainEqual(wanted);
});

test.each(["https://example.invalid/a.js:30", "at 12:30, 1.5 times", "\\\\server\\share\\a.txt", "a".repeat(100_000)])(
  "text %# names none",
  (text) => expect(findMentions(text)).toEqual([]),
);

test.each([
  ["a.js:30", undefined, { path: "a.js", line: 30 }],
  ["../my%20a.md#usage", "docs/b.md", { path: "docs/../my a.md" }],
  ["/a.png?raw=true", "docs/b.md", { path: "./a.png" }],
  ["//example.invalid/a.png", "b.md", undefined],
  ["https://example.invalid/a.png", "b.md", undefined],
])("the address %s in %s", (address, file, place) => expect(placeAt(address, file)).toEqual(place));

test("a reply's names are asked for in one call, and are links for as long as their files exist", async () => {
  useSelection.setState({ threadId: "one" });
  const { container } = render(<Markdown text="See a.js:3, `b c.js` and [this](a.js:9), but not gone.js." />);
  const plain = container.textContent;
  const answer = async (files: Record<string, string>) => {
    const asked = await engine.take("file/resolve");
    await asked.answer({ paths: (asked.params as { paths: string[] }).paths.map((name) => files[name] ?? null) });
  };
  const links = () => screen.queryAllByRole("link").map(({ textContent }) => textContent);
  expect(engine.untaken()).toEqual([]);

  await answer({ "a.js": "lib/a.js", "b c.js": "b c.js" });
  expect(links()).toEqual(["a.js:3", "b c.js", "this"]);
  expect(container.textContent).toBe(plain);
  expect(await resolveFiles("one", ["gone.js", "a.js"])).toEqual([null, "lib/a.js"]);
  await user.click(screen.getByRole("link", { name: "this" }));
  expect(viewingIn("one")).toEqual({ path: "lib/a.js", line: 9 });

  await engine.notify({ method: "turn/ended", params: { threadId: "one", turnId: "t", status: "completed" } });
  await answer({ "gone.js": "gone.js" });
  expect(links()).toEqual(["gone.js"]);
});
