import { render, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

const show = (text: string, streaming = false) => render(<Markdown text={text} streaming={streaming} />).container;

test.each([
  ['<img src="x" onerror="alert(1)">', '<img src="x" onerror="alert(1)">'],
  ["a <script>alert(1)</script> b", "a <script>alert(1)</script> b"],
  ["[docs](https://example.invalid/a)", "docs (example.invalid)"],
  ["https://example.invalid/a", "https://example.invalid/a"],
  ["[run](javascript:alert(1))", "run"],
  ["![plot](https://example.invalid/a.png)", "Image: plot (example.invalid)"],
])("%s neither runs, loads nor navigates", (text, shown) => {
  const page = show(text);
  expect(page.querySelector("a, img, script")).toBeNull();
  expect(page.textContent).toBe(shown);
});

test("markup that has half arrived is closed, but only while it streams", () => {
  expect(show("some **bold", true).querySelector("strong").textContent).toBe("bold");
  expect(show("some **bold").textContent).toBe("some **bold");
});

test("code is highlighted in a known language, and left as it is in any other", async () => {
  const page = show("```ts\nconst a = 1;\n```\n\n```nonsense\n<b>\n```");
  await waitFor(() => expect(page.querySelector(".hljs-keyword").textContent).toBe("const"));
  expect([...page.querySelectorAll("pre")].map((block) => block.textContent)).toEqual(["const a = 1;", "<b>"]);
});
