import { call } from "../../api/calls";
import type { HistoryTurn, ThreadId } from "../../api/generated";
import { count } from "../lib/format";

/** The turn of the present conversation that a command's argument numbers, or without one the latest. */
export async function findTurn(threadId: ThreadId, argument: string, usage: string): Promise<HistoryTurn> {
  if (!/^\d*$/.test(argument)) throw new Error(usage);
  const turns = (await call("history/read", { threadId })).turns.filter(({ cut }) => !cut);
  const turn = argument ? turns.find(({ number }) => number === Number(argument)) : turns.at(-1);
  if (!turn) throw new Error(`This thread has ${count(turns.length, "turn")}. ${usage}`);
  return turn;
}
