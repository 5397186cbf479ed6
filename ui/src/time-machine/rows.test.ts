import { expect, test } from "vitest";
import type { HistoryTurn, KeptState } from "../api/generated";
import { layOut, matching, numbered, type Row } from "./rows";

/** Each is "parent>id", with a star if it is cut, in the order that they ran, ten milliseconds apart. */
function turns(...links: string[]): HistoryTurn[] {
  return links.map((link, index) => {
    const [parent, id = ""] = link.replace("*", "").split(">");
    return {
      id,
      parentId: parent || null,
      number: index + 1,
      preview: `Prompt ${id}`,
      startedBy: "user",
      status: "completed",
      startedAt: 10 * (index + 1),
      cut: link.endsWith("*"),
      before: null,
      after: null,
      changes: null,
    };
  });
}

const state = (id: string, at: number): KeptState => ({ id, at, label: id, named: true, checkpoint: id, thread: null });
const drawn = (rows: Row[]) => rows.map(({ lane, key, opens }) => "|".repeat(lane) + (opens && lane ? "\\" : "") + key);

test("a cut branch hangs from the turn that it left, and its own older branches from it", () => {
  const rows = layOut({ turns: turns(">a", "a>b*", "b>c*", "b>d*", "a>e", "a>f*"), states: [] });
  expect(drawn(rows)).toEqual(["start", "a", "|\\b", "||\\c", "|d", "|\\f", "e", "now"]);
  expect(rows.filter((row) => row.type === "turn" && row.latest).map(({ key }) => key)).toEqual(["e"]);
});

test("a cleared conversation hangs from the start, and states fall between the turns by their time", () => {
  const rows = layOut({ turns: turns(">a*", "a>b*", ">c"), states: [state("x", 5), state("y", 25), state("z", 35)] });
  expect(drawn(rows)).toEqual(["start", "state x", "|\\a", "|b", "state y", "c", "state z", "now"]);
});

test("a cut branch of any length is laid out", () => {
  const links = Array.from({ length: 20_000 }, (_, index) => `${index ? `t${index}` : ""}>t${index + 1}*`);
  expect(layOut({ turns: turns(...links), states: [] })).toHaveLength(20_002);
});

test("a filter finds words in any case, and a turn's number", () => {
  const rows = layOut({ turns: turns(">a", "a>b"), states: [state("prompt b kept", 25)] });
  expect(drawn(matching(rows, " PROMPT B"))).toEqual(["b", "state prompt b kept"]);
  expect(drawn(matching(rows, "1"))).toEqual(["a"]);
});

test("a number means that turn of the present conversation, whatever else holds its digits", () => {
  const [first, cut, ...rest] = turns(">a", "a>b*", "a>c", "c>12");
  const rows = layOut({ turns: [first, { ...cut, number: 3 }, ...rest], states: [] });
  expect([" 3", "1", "12", ""].map((filter) => numbered(rows, filter)?.key)).toEqual(["c", "a", undefined, undefined]);
});
