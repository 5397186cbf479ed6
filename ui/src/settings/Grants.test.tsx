import { render, screen, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { engine } from "../testing/engine";
import { Grants } from "./Grants";

test("a computer's grants are listed by project, and one shows as removed only once it is", async () => {
  const grant = (id: string, folder: string) => ({
    id,
    folder,
    agent: "claude" as const,
    covers: `running ${id}`,
    at: 0,
  });
  render(<Grants computer="ssh:box" />);
  await engine.answer(
    "grant/list",
    { grants: [grant("a", "/app"), grant("b", "/site"), grant("c", "/app")] },
    "ssh:box",
  );
  const rows = () => within(screen.getByRole("region", { name: "/app" })).getAllByRole("listitem");
  expect(rows()).toHaveLength(2);

  await user.click(screen.getByRole("button", { name: "Remove running c" }));
  await (await engine.take("grant/remove", "ssh:box")).refuse("internal", "the disk is full");
  expect(screen.getByRole("alert").textContent).toContain("disk is full");
  await user.click(screen.getByRole("button", { name: "Remove running c" }));
  expect(await engine.answer("grant/remove", {}, "ssh:box")).toEqual({ grantId: "c" });
  expect(rows().map((row) => within(row).getByRole("status").textContent)).toEqual(["", "Removed"]);
});
