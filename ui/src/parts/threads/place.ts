import type { ComputerId } from "../../api/backend";
import { LOCAL, nameOf } from "../../api/computers";
import type { ThreadSummary } from "../../api/generated";
import { computerOf } from "../../api/threadIds";

/** The same path on two computers is two folders. */
export interface Place {
  computer: ComputerId;
  folder: string;
}

export function placeKey({ computer, folder }: Place): string {
  return JSON.stringify([computer, folder]);
}

export function placeOfThread({ id, folder }: Pick<ThreadSummary, "id" | "folder">): Place {
  return { computer: computerOf(id), folder };
}

/** A thread in a worktree belongs to the project that the worktree was made from. */
export function projectOf({ id, folder, worktree }: ThreadSummary): Place {
  return { computer: computerOf(id), folder: worktree?.origin ?? folder };
}

/** "app on server". What is on this computer needs no saying. */
export function withComputer(words: string, computer: ComputerId): string {
  return computer === LOCAL ? words : `${words} on ${nameOf(computer)}`;
}
