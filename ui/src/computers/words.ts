import type { Computer } from "../api/generated-link";

/** The state of the link, in a word or two. */
export function linkInShort({ link, question }: Computer): string {
  if (question) return "Waiting for you";
  switch (link.state) {
    case "connecting":
      return "Connecting…";
    case "connected":
      return "Connected";
    case "missing":
      return "Needs respool-host";
    case "copying":
      return "Copying…";
    case "down":
      return "Not connected";
  }
}
