// Calls and notifications, each to or from one computer.

import { type ComputerId, send, subscribe } from "./backend";
import { connectionOf, findComputer, hasCall, useComputers } from "./computers";
import { toApiError } from "./errors";
import { failureOf } from "./failures";
import type { Calls, Notification, ThreadId } from "./generated";
import { GIVES_THREAD, type Method, SHORTENS } from "./methods";
import { computerOf, toHostId, withPageIds } from "./threadIds";

export type { Method };

type HostParams<M extends Method> = Calls[M]["params"];
/** A call goes to the computer of its thread. One that names no thread has to name the computer. */
export type Params<M extends Method> = {
  [N in Method]: HostParams<N> extends { threadId: ThreadId }
    ? HostParams<N>
    : HostParams<N> & { computer: ComputerId };
}[M];
export type Result<M extends Method> = Calls[M]["result"];
export type Listener = (notification: Notification, computer: ComputerId) => void;

type Address = ({ computer: ComputerId; threadId?: undefined } | { computer?: undefined; threadId: ThreadId }) & {
  threadIds?: ThreadId[];
  parentId?: ThreadId;
};

const listeners = new Set<Listener>();

/**
 * Rejects with an `ApiError`. Its code is `linkLost` only if the call may have happened and must not simply be made
 * again. Any other failure of the link is `unreachable`.
 */
export async function call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
  const computer = addressee(params);
  const host = findComputer(computer);
  const connection = connectionOf(host);
  // The page never wants a thread with all of its output, but an older host refuses the parameter.
  const shortens = SHORTENS.includes(method) && connection !== undefined && hasCall(host, "item/read");
  try {
    const result = await send(computer, method, {
      ...toHostParams(params as Address),
      ...(shortens && { shorten: true }),
    });
    return withPageIds(computer, result as Result<M>, method in GIVES_THREAD);
  } catch (thrown) {
    throw failureOf(withPageIds(computer, toApiError(thrown)), { computer, connection, method });
  }
}

export function addressee(params: Params<Method>): ComputerId {
  const { computer, threadId } = params as Address;
  return threadId === undefined ? computer : computerOf(threadId);
}

/** Returns the function that stops listening. */
export function listen(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Nothing is read before a computer is heard to be connected, so no change can fall between a read and listening. */
export function followComputers(): Promise<void> {
  return subscribe((event) => {
    if (event.type === "computers") useComputers.setState({ computers: event.computers });
    else announce(event.computer, event.notification);
  });
}

function announce(computer: ComputerId, heard: Notification) {
  if (typeof heard?.params !== "object" || heard.params === null) return;
  const notification = withPageIds(computer, heard);
  for (const listener of listeners) {
    try {
      listener(notification, computer);
    } catch (error) {
      // A malformed one must not keep the other listeners, or later notifications, from being heard.
      console.warn(error);
    }
  }
}

function toHostParams({ computer: _, ...params }: Address): object {
  const { threadId, threadIds, parentId } = params;
  return {
    ...params,
    ...(threadId && { threadId: toHostId(threadId) }),
    ...(threadIds && { threadIds: threadIds.map(toHostId) }),
    ...(parentId && { parentId: toHostId(parentId) }),
  };
}
