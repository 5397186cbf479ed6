import { render, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";
import { shownText } from "./shownText";

// Temml needs these two, which browsers have and happy-dom lacks.
Object.defineProperty(Element.prototype, "style", { value: {} });
Object.defineProperty(document, "compatMode", { value: "CSS1Compat" });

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

test.each(["$5 and $10", "from $5-$10", "$HOME/$USER", "5$ or 10$", "US$5, US$6", "$ x $", "only $5"])(
  "%s stays prose",
  (text) => expect(show(text).innerHTML).toContain(`<p>${text}</p>`),
);

test("dollars that are no formula leave the markup between them alone", () => {
  expect(show("$5 for **one**, `a$` and \\[1\\]").innerHTML).toContain(
    "$5 for <strong>one</strong>, <code>a$</code> and [1]",
  );
});

test.each([
  "$a_1 * b_2$",
  "$5, or $a_1$.",
  "\\(a_1\\)",
  "\\[\na_1\n\\]",
  "$$a_1$$",
  "$$\na_1\n$$",
  "```math\na_1\n```",
])("%j is a formula", async (text) => {
  const page = show(text);
  await waitFor(() => expect(page.querySelector("math msub").textContent).toBe("a1"));
});

test("a formula that does not parse or is still coming shows its source, and none leads anywhere", async () => {
  const page = show("$\\nonsense{$ $\\href{https://example.invalid}{x}$ $x \\ref{a}$ $y$\n\n$$\nx^2", true);
  await waitFor(() => expect(page.querySelectorAll("math")).toHaveLength(2));
  expect(page.querySelector("code").textContent).toBe("\\nonsense{");
  expect(page.querySelector("pre").textContent).toBe("x^2");
  expect(page.querySelector("[href]")).toBeNull();
});

test("a diagram is an image once it is whole, and its source if it does not parse", async () => {
  const fence = (code: string) => `\`\`\`mermaid\nflowchart LR\n${code}\n`;
  const page = show(`${fence("A -->")}\`\`\`\n\n${fence("B --> C")}\`\`\`\n\n${fence("D --> E")}`, true);
  await waitFor(() => expect(page.querySelector("img").src).toMatch(/^data:image\/svg\+xml,/));
  expect([...page.querySelectorAll("pre")].map((block) => block.textContent)).toEqual([
    "flowchart LR\nA -->",
    "flowchart LR\nD --> E",
  ]);
});

test("a quote that begins with an alert's marker is that alert, and any other stays a quote", () => {
  const page = show("> [!WARNING]\n> Mind **this**.\n\n> [!OTHER]\n> Plain.");
  const lines = [...page.querySelectorAll("[role=note][data-alert=warning] p")].map((line) => line.textContent);
  expect(lines).toEqual(["Warning", "Mind this."]);
  expect(page.querySelector("blockquote").textContent).toContain("[!OTHER]");
});

test.each([
  ["## A **bold** _step_, `a_*b*` and snake_case", "A bold step, a_*b* and snake_case"],
  ["- [the `docs`](https://example.invalid) cost $5 and $10, 2 * 3", "the docs cost $5 and $10, 2 * 3"],
  ["```ts\n# a *b*\n```\n```mermaid\npie\n```\n$x$ \\*", "# a *b*\n\n\n *"],
])("the words of %j are found without the parser", (markdown, words) => expect(shownText(markdown)).toBe(words));
