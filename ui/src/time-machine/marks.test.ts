import { expect, test } from "vitest";
import { BEGUN, bisectStates, historyTurn } from "../testing/bisects";
import { marksOf, withOtherStates } from "./marks";
import { type Contents, layOut, withContents } from "./rows";

const states = bisectStates("start 1", "step 1 a", "during 1", "between 2", "step 2 b", "since");
const bisect = { ...BEGUN, states };

function rows(opened: [string, Contents][], secondIsCut = false) {
  const turns = [historyTurn(1, "2"), historyTurn(2, "4", secondIsCut), historyTurn(3, "6", secondIsCut)];
  return withOtherStates(withContents(layOut({ turns, states: [] }), new Map(opened)), bisect);
}

test("edits get rows where they happened, and those during a turn only once it is open", () => {
  expect(rows([]).map(({ key }) => key)).toEqual(["start", "1", "bisected 3", "2", "bisected 5", "3", "now"]);
  const step = {
    id: "a",
    label: "",
    span: { folder: "", from: "", to: "" },
    changes: { files: 1, added: 1, removed: 0 },
  };
  const keys = rows([["1", { steps: [step], files: [] }]]).map(({ key }) => key);
  expect(keys.slice(1, 5)).toEqual(["1", "1 step a", "bisected 2", "bisected 3"]);
});

test("after a rewind they stay with the turns that they lay between", () => {
  expect(rows([], true).map(({ lane }) => lane)).toEqual([0, 0, 0, 1, 1, 1, 0]);
});

test("a turn has the verdict of the files that it left, and shows that one of its steps is being tried", () => {
  const judged = states.map((state) => (state.kind === "during" ? { ...state, verdict: "fails" as const } : state));
  const marks = marksOf({ ...bisect, states: judged, trying: 1 });
  expect(marks.get("1")).toMatchObject({ verdict: "fails", trying: true });
  expect(marks.get("2")).toMatchObject({ verdict: null, trying: false });
});
