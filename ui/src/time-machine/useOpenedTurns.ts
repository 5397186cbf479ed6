import { useState } from "react";
import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { HistoryTurn, ThreadSummary, TurnId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { sentence } from "../parts/lib/sentence";
import type { Contents } from "./rows";

/** Which turns are open. Their steps and files are read as they open. */
export function useOpenedTurns(thread: ThreadSummary) {
  const [opened, setOpened] = useState<ReadonlyMap<TurnId, Contents>>(new Map());

  async function toggle(turn: HistoryTurn) {
    if (opened.has(turn.id)) return setOpened((now) => new Map([...now].filter(([id]) => id !== turn.id)));
    setOpened((now) => new Map(now).set(turn.id, { note: "Reading its steps…" }));
    const contents = await read(thread, turn).catch((thrown) => ({ note: sentence(toApiError(thrown).message) }));
    setOpened((now) => (now.has(turn.id) ? new Map(now).set(turn.id, contents) : now));
  }

  return { opened, toggle, open: (turn: HistoryTurn) => opened.has(turn.id) || toggle(turn) };
}

async function read({ id: threadId, folder }: ThreadSummary, turn: HistoryTurn): Promise<Contents> {
  const { before: from, after: to } = turn;
  const [{ steps }, diff] = await Promise.all([
    call("history/steps", { threadId, turnId: turn.id }),
    from && to ? call("diff/list", { computer: computerOf(threadId), folder, from, to }) : undefined,
  ]);
  const files = diff?.files ?? [];
  if (steps.length + files.length > 0) return { steps, files };
  if (turn.status === "running") return { note: "It has changed no file yet." };
  return { note: diff ? "It changed no file." : "It kept no checkpoint of the files." };
}
