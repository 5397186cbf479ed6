import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { engine } from "../testing/engine";
import { anAgent } from "../testing/fixtures";
import { AgentSettings } from "./AgentSettings";

const row = (name: string) => screen.getByRole("region", { name }).textContent;

test("each agent is filled in as it answers, and one that is missing is not asked", async () => {
  render(<AgentSettings computer="local" />);
  const missing = anAgent({ agent: "cursor", name: "Cursor", path: null, problem: "install it" });
  await engine.answer("agent/list", { agents: [anAgent(), anAgent({ agent: "codex", name: "Codex" }), missing] });
  await engine.take("agent/inspect");
  await engine.answer("agent/inspect", { version: "1.2", signedIn: false, problem: "run `codex login`" });
  expect(row("Claude Code")).toContain("Checking…/bin/claude");
  expect(row("Codex")).toMatch(/Version 1.2 · Not signed in.*Run codex login/);
  expect(row("Cursor")).toContain("Not foundInstall it.");
  expect(engine.untaken()).toEqual([]);
});
