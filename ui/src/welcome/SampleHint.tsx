import { X } from "lucide-react";
import { useEffect } from "react";
import type { Thread, ThreadId } from "../api/generated";
import { startNewThread } from "../new-thread/NewThreadDialog";
import { Button, IconButton } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { remembered } from "../parts/lib/remembered";
import { SampleQuestions } from "./SampleQuestions";

/**
 * `undoableAt` is the number of turns that the thread had when a rewind of its files could last be undone. `undone` is
 * set once the user has undone one.
 */
const useTour = remembered<{ threadId?: ThreadId; undoableAt?: number; undone?: boolean }>("tour", {});

export function startTour(threadId: ThreadId) {
  useTour.setState({ threadId }, true);
}

/** Walks a newcomer through a rewind and its undo, by watching what they do to the sample thread. */
export function SampleHint({ thread }: { thread: Thread }) {
  const { id, turns, working, canUndoRewind } = thread;
  const { threadId, undoableAt, undone } = useTour();
  const touring = threadId === id && !working && turns.length > 0;
  // A further turn also ends the right to undo, and then nothing was undone.
  const justUndone = !canUndoRewind && undoableAt === turns.length;
  useEffect(() => {
    if (!touring) return;
    if (undone && !justUndone) useTour.setState({}, true);
    else if (justUndone) useTour.setState({ undone: true });
    else if (canUndoRewind) useTour.setState({ undoableAt: turns.length });
  }, [touring, undone, justUndone, canUndoRewind, turns.length]);
  if (!touring || (undone && !justUndone)) return null;

  const end = <IconButton icon={X} label="Hide these hints" onClick={() => useTour.setState({}, true)} />;
  if (canUndoRewind) {
    return (
      <Callout tone="hint" actions={end}>
        The files went back. Changed your mind? Right-click this thread in the sidebar and choose <b>Undo rewind</b>.
        <SampleQuestions thread={thread} />
      </Callout>
    );
  }
  if (justUndone) {
    const open = (
      <Button small onClick={() => startNewThread()}>
        Open a folder
      </Button>
    );
    return (
      <Callout
        tone="hint"
        actions={
          <>
            {open}
            {end}
          </>
        }
      >
        That is all there is to it. Now try it on a project of your own.
        <SampleQuestions thread={thread} />
      </Callout>
    );
  }
  return (
    <Callout tone="hint" actions={end}>
      {turns.length > 1 ? (
        <>
          These turns really changed the files. To take that back, press <b>Rewind to here</b>, the curved arrow under
          an earlier reply, and choose <b>Conversation and files</b>.
          <SampleQuestions thread={thread} />
        </>
      ) : (
        <>
          Run a script that changes a file, such as <code>echo hello &gt; note.txt</code>, and then rewind it.
        </>
      )}
    </Callout>
  );
}
