// The terminals that the window has shown. Each goes on listening while it is out of view, and so keeps its screen.

import type { ComputerId } from "../api/backend";
import { listen } from "../api/calls";
import { onConnected } from "../api/computers";
import type { Terminal, TerminalId, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useLists } from "../parts/terminals/list";
import type { Session } from "./Session";

/** Past this the one that was shown longest ago is dropped. It is read from the host again when it is next shown. */
const MOST_KEPT = 12;
/** For how long after its first output a program may still wait for the terminal's answers. */
const NEW_MS = 5000;

/** The one shown last comes last. */
const sessions = new Map<string, { computer: ComputerId; session: Session }>();
const justStarted = new Set<string>();

listen(({ method, params }, computer) => {
  if (method !== "terminal/output") return;
  const key = keyOf(computer, params.terminalId);
  if (params.from === 0) {
    justStarted.add(key);
    setTimeout(() => justStarted.delete(key), NEW_MS);
  }
  sessions.get(key)?.session.feed.hear(params);
});

onConnected((connected) => {
  for (const { computer, session } of sessions.values()) if (computer === connected) session.feed.catchUp();
});

useLists.subscribe((now, before) => {
  for (const [threadId, list] of Object.entries(before)) {
    const gone = list?.terminals?.filter(({ id }) => !now[threadId]?.terminals?.some((kept) => kept.id === id));
    for (const { id } of gone ?? []) drop(keyOf(computerOf(threadId), id));
  }
});

export async function sessionOf(threadId: ThreadId, terminal: Terminal): Promise<Session> {
  const computer = computerOf(threadId);
  const key = keyOf(computer, terminal.id);
  const wasNew = justStarted.has(key);
  const { Session } = await import("./Session");
  const session = sessions.get(key)?.session ?? new Session(threadId, terminal, wasNew || justStarted.has(key));
  sessions.delete(key);
  sessions.set(key, { computer, session });
  for (const oldest of [...sessions.keys()].slice(0, -MOST_KEPT)) drop(oldest);
  return session;
}

function drop(key: string) {
  sessions.get(key)?.session.dispose();
  sessions.delete(key);
}

function keyOf(computer: ComputerId, terminalId: TerminalId): string {
  return JSON.stringify([computer, terminalId]);
}
