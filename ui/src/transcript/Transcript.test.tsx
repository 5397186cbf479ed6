import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { aThread } from "../testing/fixtures";
import { Transcript } from "./Transcript";

test("the newest cut offers its turns back, also when a later rewind moved only files", () => {
  const cut = (lastTurnId: string) => ({ cause: "rewind", afterTurnId: null, lastTurnId, turns: 2, isNext: false });
  render(<Transcript thread={aThread({ turns: [], cuts: [cut("new"), cut("old")] })} jumps={0} paging={{}} />);
  expect(screen.getAllByRole("button").map(({ textContent }) => textContent)).toEqual([
    "Open as a fork",
    "Bring back turns",
  ]);
});
