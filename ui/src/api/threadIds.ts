// Two computers can hold the same thread ids, as after copying a data directory. So inside the page a thread's id also
// names its computer, and whatever is kept by thread is kept by computer too. This computer's ids stay as they are.

import type { ComputerId } from "./backend";
import { LOCAL } from "./computers";
import type { ThreadId } from "./generated";

const SEPARATOR = "/";

/** The fields of results, errors and notifications that hold a thread or a list of them. */
export const THREAD_FIELDS = ["thread", "threads", "sender", "others"];
/** These hold what agents wrote, where any name can occur. */
const OPAQUE_FIELDS = ["items", "blocks", "values"];

export function computerOf(threadId: ThreadId): ComputerId {
  const end = threadId.indexOf(SEPARATOR);
  return end < 0 ? LOCAL : decodeURIComponent(threadId.slice(0, end));
}

export function toPageId(computer: ComputerId, hostId: string): ThreadId {
  return computer === LOCAL && !hostId.includes(SEPARATOR) ? hostId : encodeURIComponent(computer) + SEPARATOR + hostId;
}

export function toHostId(threadId: ThreadId): string {
  return threadId.slice(threadId.indexOf(SEPARATOR) + 1);
}

/** What a host sent, with the page's id for every thread in it. So no host can name another computer's thread. */
export function withPageIds<T>(computer: ComputerId, value: T, isThread = false): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => withPageIds(computer, each, isThread)) as T;
  const idFields = isThread ? ["id", "parentId"] : ["threadId"];
  const fields = Object.entries(value).map(([name, field]) => {
    if (OPAQUE_FIELDS.includes(name)) return [name, field];
    if (idFields.includes(name)) return [name, typeof field === "string" ? toPageId(computer, field) : null];
    return [name, withPageIds(computer, field, THREAD_FIELDS.includes(name))];
  });
  return Object.fromEntries(fields);
}
