import { useEffect, useMemo, useReducer, useState } from "react";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useNotification, useReconnect } from "../api/useNotification";
import { type Authors, AuthorsReader, type ShownFile, type Text } from "./reader";

/** Changes come in bursts while an agent works, and one reading serves for all of a burst. */
const GATHER_MS = 400;

/**
 * Who wrote the lines of the files in view, kept current. It gives nothing for a text whose answer has yet to come.
 * Nothing is asked until the same files have been in view for `settleMs`.
 */
export function useAuthors(
  { id: threadId, folder }: ThreadSummary,
  inView: ShownFile[],
  settleMs = 0,
): (text: Text) => Authors | undefined {
  const computer = computerOf(threadId);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const reader = useMemo(() => new AuthorsReader(threadId, redraw), [threadId]);

  const [files, setFiles] = useState(inView);
  if (files.length !== inView.length || files.some((file, index) => !isSame(file, inView[index]))) setFiles(inView);
  useEffect(() => {
    const timer = setTimeout(() => reader.want(files), settleMs);
    return () => {
      clearTimeout(timer);
      reader.want([]);
    };
  }, [reader, files, settleMs]);

  // The same text gets other labels when a call or a turn ends, and when any thread is renamed, rewound or deleted.
  const [isStale, setStale] = useState(false);
  useNotification(({ method, params }, from) => {
    const isOfFolder = method === "folder/changed" && params.folder === folder;
    if (from === computer && (isOfFolder || method === "thread/changed" || method === "turn/ended")) setStale(true);
  });
  useReconnect(computer, () => reader.doubt());
  const isWaiting = isStale && files.length > 0;
  useEffect(() => {
    if (!isWaiting) return;
    const timer = setTimeout(() => {
      setStale(false);
      reader.doubt();
    }, GATHER_MS);
    return () => clearTimeout(timer);
  }, [reader, isWaiting]);

  return (text) => reader.authorsOf(text);
}

function isSame(one: ShownFile, other: ShownFile | undefined): boolean {
  return one.text === other?.text && one.checkpoint === other.checkpoint;
}
