import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Dialogs } from "../parts/overlays/dialogs";
import { engine } from "../testing/engine";
import { aThread } from "../testing/fixtures";
import { UsageLine } from "./UsageLine";
import { usageInShort } from "./words";

const usage = { inputTokens: 12_000, cachedTokens: 9000, outputTokens: 345, costUsd: 0.042, models: ["large"] };
const limit = (changes) => ({
  agent: "claude",
  name: "weekly",
  usedPercent: null,
  resetsAt: null,
  heardAt: 0,
  ...changes,
});

test("a cost is shown only where there is one, and never as nothing", () => {
  expect([0.042, 0.001, 0, null].map((costUsd) => usageInShort({ ...usage, costUsd }))).toEqual([
    "12.3K tokens · $0.04",
    "12.3K tokens · <$0.01",
    "12.3K tokens",
    "12.3K tokens",
  ]);
});

test("the worst limit of the thread's own agent is in view until it has passed", async () => {
  render(
    <>
      <UsageLine thread={aThread({ usage })} />
      <Dialogs />
    </>,
  );
  const line = screen.getByTitle("Usage and limits");
  const near = limit({ state: "near", usedPercent: 85.7 });
  await engine.answer("agent/limits", { limits: [near, limit({ agent: "codex", state: "reached" })] });
  expect(line.textContent).toBe("Weekly limit 85% used12.3K tokens · $0.04");

  const limits = [near, limit({ name: "5-hour", state: "overage", resetsAt: Date.now() })];
  await engine.notify({ method: "agent/limitsChanged", params: {} });
  await engine.answer("agent/limits", { limits });
  expect(line.textContent).toMatch(/^5-hour limit used up, so you pay extra · resets \d/);

  await engine.notify({ method: "agent/limitsChanged", params: {} });
  await engine.answer("agent/limits", { limits: [limit({ state: "fine", usedPercent: 3 })] });
  expect(line.textContent).toBe("12.3K tokens · $0.04");

  await user.click(line);
  await engine.answer("agent/limits", { limits });
  expect(screen.getByRole("region", { name: "This thread" }).textContent).toMatch(/12,000.*9,000.*345.*\$0.04.*large/);
  expect(screen.getByRole("region", { name: "Your plan" }).textContent).toMatch(
    /Weekly limit85% used5-hour limitUsed up/,
  );
});
