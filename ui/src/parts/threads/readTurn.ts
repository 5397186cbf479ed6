import { call } from "../../api/calls";
import type { ThreadId, Turn, TurnId } from "../../api/generated";

/** One turn, which may be a cut one. */
export async function readTurn(threadId: ThreadId, turnId: TurnId): Promise<Turn | undefined> {
  return (await call("thread/read", { threadId, lastTurnId: turnId, limit: 1 })).turns[0];
}
