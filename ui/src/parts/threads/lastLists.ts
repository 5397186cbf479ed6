// Each computer's last list of threads, for a start at which it cannot be reached.

import type { ComputerId } from "../../api/backend";
import type { ThreadSummary } from "../../api/generated";
import { keepUnchanged } from "../lib/keepUnchanged";
import { remembered } from "../lib/remembered";
import { atRest, drawable } from "./summaries";

/** For one computer. The drafts share the quota, and must never find it used up. */
const MAX_CHARACTERS = 300_000;

const useLastLists = remembered<Record<ComputerId, ThreadSummary[] | undefined>>("thread-lists", {});

export function lastListOf(computer: ComputerId): ThreadSummary[] {
  return drawable(useLastLists.getState()[computer] ?? []);
}

export function rememberList(computer: ComputerId, threads: ThreadSummary[] | undefined) {
  let room = MAX_CHARACTERS;
  const kept = threads?.map(atRest).filter((thread) => {
    room -= JSON.stringify(thread).length;
    return room >= 0;
  });
  const known = useLastLists.getState()[computer];
  if (!known || !kept || keepUnchanged(known, kept) !== known) useLastLists.setState({ [computer]: kept });
}
