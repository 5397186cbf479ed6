import { expect, test } from "vitest";
import type { HistoryTurn } from "../api/generated";
import { bisectStates, historyTurn as turn } from "../testing/bisects";
import { wayBackBefore } from "./wayBack";

const STATES = bisectStates("start 1", "step 1 a", "during 1", "step 1 b", "between 2", "step 2 c", "since");

const toStep = (stateId: string) => ({ type: "toStep", stateId, label: stateId });
const ways = (...turns: HistoryTurn[]) => STATES.slice(1).map((state) => wayBackBefore(state, STATES, turns));

test("each kind of change has its way back", () => {
  expect(ways(turn(1, "3"), turn(2, "5"))).toEqual([
    { type: "beforePrompt", turnId: "1" },
    toStep("a"),
    toStep("a"),
    { type: "toReply", turnId: "1" },
    { type: "beforePrompt", turnId: "2" },
    { type: "discard" },
  ]);
});

test("once the thread has moved on, edits since its latest reply are no longer the ones that were found", () => {
  expect(ways(turn(1, "3"), turn(2, "5"), turn(3, "7")).at(-1)).toEqual(toStep("c"));
});

test("a turn that was cut is not rewound to", () => {
  expect(ways(turn(1, "3"), turn(2, "5", true)).slice(3)).toEqual([toStep("b"), undefined, toStep("c")]);
});
