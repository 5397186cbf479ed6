import { type RefObject, useLayoutEffect, useState } from "react";
import { hasCall, useComputer } from "../api/computers";
import type { Side, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import type { Authors } from "../blame/reader";
import { useAuthorsShown } from "../blame/store";
import { useAuthors } from "../blame/useAuthors";

/** In pixels. In a narrower pane the authors would crowd the lines, so they show only on request. */
const ROOM = 440;

export interface Gutter {
  thread: ThreadSummary;
  /** Absent until they have been read for this version of the file. */
  authors?: Authors;
}

/** The authors of the file in the viewer. `content` is given only while its lines are shown. */
export function useGutter(
  frame: RefObject<HTMLElement | null>,
  thread: ThreadSummary,
  path: string,
  content: Side | undefined,
): { isOffered: boolean; gutter?: Gutter } {
  const isOffered = hasCall(useComputer(computerOf(thread.id)), "history/blame");
  const [hasRoom, setHasRoom] = useState(false);
  useLayoutEffect(() => {
    const measure = () => setHasRoom((frame.current?.clientWidth ?? 0) >= ROOM);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, [frame]);

  const isWanted = useAuthorsShown(({ viewer }) => viewer) ?? hasRoom;
  const text = isOffered && isWanted && content?.type === "text" ? content : undefined;
  const authorsOf = useAuthors(thread, text ? [{ path, text }] : []);
  return { isOffered, gutter: text && { thread, authors: authorsOf(text) } };
}
