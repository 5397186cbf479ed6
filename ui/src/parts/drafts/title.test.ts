import { expect, test } from "vitest";
import { titleFor } from "./title";

test.each([
  ["fix the login bug\nIt fails on Safari.", "fix the login bug"],
  ["Can you please fix the login bug? It fails on Safari.", "Fix the login bug"],
  ["Hi! I'd like you to rename `useState` for me, thanks", "Rename useState"],
  ["Please useEffect less", "useEffect less"],
  ["Hello!\n\n# Add dark mode", "Add dark mode"],
  [
    "Could you add retries with backoff to the payment client and the tests",
    "Add retries with backoff to the payment…",
  ],
  ["Move the settings dialog's tabs into the sidebar of the app", "Move the settings dialog's tabs into…"],
  ["explain @src/api/calls.ts, e.g. its errors.", "explain calls.ts, e.g. its errors"],
  ["```\nTypeError: a is undefined\n```", "TypeError: a is undefined"],
  ["ログイン画面を直して。テストも追加して。", "ログイン画面を直して"],
  ["Исправь ошибку входа в систему, которая появляется после обновления", "Исправь ошибку входа в систему, которая…"],
  ["please", "please"],
  ["???", "???"],
  [" \n", undefined],
])("the title of %j", (prompt, title) => {
  expect(titleFor(prompt, "claude")).toBe(title);
});

test.each(["修复登录页面的错误".repeat(9), "👩‍👩‍👧".repeat(60), `a${"\u0301".repeat(900)}`, "x".repeat(5000)])(
  "a text without spaces is cut to what the engine takes (%#)",
  (prompt) => {
    const title = titleFor(prompt, "claude");
    expect(prompt.startsWith(title.slice(0, -1)) && title.endsWith("…")).toBe(true);
    expect([...title].length).toBeLessThan(500);
    expect([...new Intl.Segmenter().segment(title)].length).toBeLessThanOrEqual(41);
  },
);

test("Shell keeps the command", () => {
  expect(titleFor("#!/bin/sh\nplease `ls` . -a\nrm a", "shell")).toBe("please `ls` . -a");
});
