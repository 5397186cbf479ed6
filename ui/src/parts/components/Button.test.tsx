import { render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { X } from "lucide-react";
import { expect, test, vi } from "vitest";
import { Button, IconButton } from "./Button";

test.each([
  [{}, 1],
  [{ repeats: true }, 2],
  [{ "aria-expanded": false }, 2],
])("with %j a double click counts %i times", async (props, times) => {
  const [plain, icon] = [vi.fn(), vi.fn()];
  render(<Button {...props} onClick={plain} />);
  render(<IconButton {...props} icon={X} label="Remove" onClick={icon} />);
  for (const button of screen.getAllByRole("button")) await user.dblClick(button);
  expect([plain.mock.calls.length, icon.mock.calls.length]).toEqual([times, times]);
});

test("a double click, and an Enter that is held, each submit a form once", async () => {
  const submit = vi.fn((event) => event.preventDefault());
  render(
    <form onSubmit={submit}>
      <Button type="submit" />
    </form>,
  );
  await user.dblClick(screen.getByRole("button"));
  expect(submit).toHaveBeenCalledTimes(1);
  await user.keyboard("{Enter>3/}");
  expect(submit).toHaveBeenCalledTimes(2);
});
