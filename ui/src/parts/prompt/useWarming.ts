import { useEffect, useRef } from "react";
import { addressee, call, type Params } from "../../api/calls";
import { findComputer, hasCall } from "../../api/computers";

/** A waiting program stops when it is idle, so a long prompt asks again. */
const AGAIN_MS = 20_000;

/** A thread, with the turn that the prompt would follow, or what a new thread would be made of. */
type Target = { threadId: string; after?: string } | Params<"agent/warm">;

/**
 * Has the agent's program started while a prompt is typed, so that Send finds it ready. A draft that was only left
 * there starts nothing. `target` is absent while the prompt would not go to an agent at once.
 */
export function useWarming(text: string, target: Target | undefined) {
  const untouched = useRef<string | undefined>(text);
  const asked = useRef<{ key: string; at: number }>(undefined);
  const key = target && JSON.stringify(target);

  useEffect(() => {
    if (text === untouched.current) return;
    untouched.current = undefined;
    if (!key || !isPrompt(text)) {
      asked.current = undefined;
    } else if (asked.current?.key !== key || performance.now() - asked.current.at >= AGAIN_MS) {
      asked.current = { key, at: performance.now() };
      // Send starts the program all the same, and says why if it cannot.
      warm(JSON.parse(key)).catch(() => {});
    }
  }, [text, key]);
}

/** A lone word after a slash may well become one of Respool's own commands. */
function isPrompt(text: string): boolean {
  return !/^\s*(\/\S*)?$/.test(text);
}

async function warm(target: Target) {
  // A host without this call also refuses `warm`.
  if (!hasCall(findComputer(addressee(target)), "agent/warm")) return;
  await ("threadId" in target
    ? call("thread/open", { threadId: target.threadId, warm: true })
    : call("agent/warm", target));
}
