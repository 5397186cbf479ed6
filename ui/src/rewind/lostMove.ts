// The link dropped during a move of files or turns. It is never sent again: the window looks at what happened.

import { call } from "../api/calls";
import { connectionOf, findComputer, reconnected } from "../api/computers";
import { isLinkError, toApiError } from "../api/errors";
import type { Cut, FilePlan, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";

export type Outcome = "done" | "notDone" | "unknown";

export interface Move {
  threadId: ThreadId;
  plan: FilePlan;
  /** The thread's cuts as they were before, if the move changes them. */
  cuts?: Cut[];
  /** The connection that the move was sent on. */
  connection: number | undefined;
}

export const LOOKING =
  "The link dropped before the answer came. Once it is back, Respool checks whether this went through, and tells you. It is not sent again.";

/** Waits for the link to come back, however often it drops. */
export async function findOutcome(move: Move): Promise<Outcome> {
  const computer = computerOf(move.threadId);
  for (let lost = move.connection; await reconnected(computer, lost); ) {
    lost = connectionOf(findComputer(computer));
    try {
      return await look(move);
    } catch (thrown) {
      if (!isLinkError(toApiError(thrown))) break;
    }
  }
  return "unknown";
}

/** `done` is a past participle, such as "rewound". */
export function describeFailure(outcome: Exclude<Outcome, "done">, done: string): string {
  return outcome === "notDone"
    ? `The link dropped, and nothing was ${done}.`
    : `The link dropped, and Respool cannot tell whether anything was ${done}. Look in the Time Machine before you repeat it.`;
}

async function look({ threadId, plan: { span, files }, cuts }: Move): Promise<Outcome> {
  // A read of a thread waits for the changes to it that came before, and so for a move that is still under way.
  const now = await call("thread/read", { threadId, limit: 1 });
  const ends = (all: Cut[]) => all.map(({ lastTurnId }) => lastTurnId).join();
  // Files and turns move together or not at all, so either tells.
  if (cuts) return ends(now.cuts) === ends(cuts) ? "notDone" : "done";
  if (!span || files.length === 0) return "unknown";
  const planned = new Set(files.map(({ path }) => path));
  const standAs = async (from: string) => {
    const since = await call("diff/list", { computer: computerOf(threadId), folder: span.folder, from });
    return !since.files.some(({ path }) => planned.has(path));
  };
  const [asPlanned, asBefore] = await Promise.all([standAs(span.from), standAs(span.to)]);
  return asPlanned === asBefore ? "unknown" : asPlanned ? "done" : "notDone";
}
