import { act, render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { ApiError } from "../../api/generated";
import { aThread } from "../../testing/fixtures";
import { useThreads } from "../threads/store";
import { Refusal } from "./Refusal";

const data: ApiError["data"] = { code: "folderBusy", threads: [{ id: "thread", title: "Other" }], paths: [] };
const error = { code: -32000, message: "“Other” works here", data };
const list = (working: boolean, current = ["local"]) =>
  act(() => useThreads.setState({ threads: [aThread({ working })], current }));
const text = () => screen.getByRole("alert").textContent;

test("a thread in the way is said to have stopped once it is seen to, and not on a lost link", () => {
  list(false);
  render(<Refusal error={error} />);
  expect(text()).toContain("works here");
  list(true);
  list(false, []);
  expect(text()).toContain("works here");
  list(false);
  expect(text()).toBe("“Other” has stopped, so you can try again.");
});
