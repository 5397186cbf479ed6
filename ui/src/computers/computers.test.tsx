import { act, render, screen } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { Needs } from "../parts/computers/Needs";
import { Dialogs } from "../parts/overlays/dialogs";
import { answerSsh, engine, removeComputer, updateHost } from "../testing/engine";
import { aComputer, connected, down } from "../testing/fixtures";
import { showAddComputer } from "./AddComputerDialog";
import { LinkNotice } from "./LinkNotice";

const press = (name: string) => user.click(screen.getByRole("button", { name }));
const asking = (kind: string, id = 1) =>
  aComputer("ssh:box", { state: "connecting", problem: null }, { question: { id, kind, text: "Well?" } });

test("Enter accepts no host key, and a computer that is given up is removed", async () => {
  render(<Dialogs />);
  act(() => showAddComputer());
  await user.keyboard("box{Enter}");
  await engine.list(connected("local"), asking("yesOrNo"));
  await user.keyboard("{Enter}");
  expect(answerSsh).not.toHaveBeenCalled();
  await engine.list(connected("local"), down("ssh:box"));
  await user.keyboard("2{Enter}");
  await press("Cancel");
  expect(removeComputer.mock.calls).toEqual([["ssh:box"], ["ssh:box2"]]);
});

test("a question on reconnecting leaves the focus alone, and its secret is not kept for the next", async () => {
  render(
    <>
      <input aria-label="Elsewhere" />
      <LinkNotice computer="ssh:box" />
      <Dialogs />
    </>,
  );
  await user.click(screen.getByLabelText("Elsewhere"));
  await engine.list(connected("local"), asking("secret"));
  expect(document.activeElement).toBe(screen.getByLabelText("Elsewhere"));
  await press("Answer");
  await user.keyboard("hunter2{Enter}");
  expect(answerSsh.mock.calls).toEqual([["ssh:box", 1, "hunter2"]]);
  await engine.list(connected("local"), asking("secret", 2));
  expect(screen.getByLabelText("Your answer").value).toBe("");
  await engine.list(connected("local"), connected("ssh:box"));
  expect(screen.queryByRole("dialog")).toBeNull();
});

test("an older host says so, offers its restart, and hides what it lacks", async () => {
  const link = { ...connected("local", 2, ["thread/list"]).link, age: "older", notice: "The host is older." };
  await engine.list(aComputer("local", link));
  const { container } = render(
    <>
      <LinkNotice computer="local" />
      <Needs computer="local" call="thread/export">
        Export
      </Needs>
    </>,
  );
  await press("Restart the host");
  expect(updateHost).toHaveBeenCalledWith("local");
  await press("Dismiss");
  expect(container.textContent).toBe("");
});
