import type { ThreadId, ThreadSummary } from "../../api/generated";

export type Children = ReadonlyMap<ThreadId | null, ThreadSummary[]>;

/** The threads under each thread, in the list's order. */
export function childrenIn(threads: ThreadSummary[]): Children {
  const children = new Map<ThreadId | null, ThreadSummary[]>();
  for (const thread of threads) {
    const siblings = children.get(thread.parentId);
    if (siblings) siblings.push(thread);
    else children.set(thread.parentId, [thread]);
  }
  return children;
}

export function descendantsOf(threadId: ThreadId, children: Children): ThreadSummary[] {
  return (children.get(threadId) ?? []).flatMap((child) => [child, ...descendantsOf(child.id, children)]);
}

export function workingUnder(threadId: ThreadId, threads: ThreadSummary[] = []): ThreadSummary[] {
  return descendantsOf(threadId, childrenIn(threads)).filter(({ working }) => working);
}
