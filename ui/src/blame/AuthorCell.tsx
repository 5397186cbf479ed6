import { type CSSProperties, type MouseEvent, useEffect, useState } from "react";
import type { ThreadSummary } from "../api/generated";
import { revealCall } from "../parts/threads/revealCall";
import { AuthorCard } from "./AuthorCard";
import styles from "./Authors.module.css";
import { askAbout, cellOf, closeCard, hover, useCard } from "./card";
import type { Authors } from "./reader";
import { hueOf } from "./tint";
import { callOf, NOT_KNOWN, shortName, spokenName } from "./words";

interface Props {
  thread: ThreadSummary;
  path: string;
  /** Absent until they have been read. */
  authors: Authors | undefined;
  /** The index of the line. */
  line: number;
  /** For a long line that takes several rows. */
  column?: number;
  /** How many rows of its run are in view above it. The first row has the label, and the second the call. */
  place: number;
  /** Asks about the run before or after this one. */
  onStep?: (direction: 1 | -1) => void;
}

/** One row of the gutter of authors. */
export function AuthorCell({ thread, path, authors, line, column, place, onStep }: Props) {
  const cell = cellOf(path, line, column);
  const card = useCard((open) => (open.cell === cell ? open : undefined));
  const [element, setElement] = useState<HTMLElement | null>(null);
  useEffect(
    () => () => {
      if (element && !element.isConnected && useCard.getState().cell === cell) closeCard();
    },
    [element, cell],
  );

  const author = authors?.lines?.[line];
  const hue = author && hueOf(author);
  const { thread: itsThread, turn, callIndex = null } = author ?? {};
  const open = itsThread && turn ? () => revealCall(itsThread.id, turn.id, callIndex) : undefined;
  const pressable = {
    className: `${styles.label} one-line`,
    // The lines keep the focus and the selection.
    onMouseDown: (event: MouseEvent) => event.preventDefault(),
    onClick({ detail }: MouseEvent) {
      if (detail > 1) return;
      if (!open) return askAbout(cell);
      closeCard();
      open();
    },
    onContextMenu(event: MouseEvent) {
      event.preventDefault();
      askAbout(cell);
    },
  };

  return (
    <div
      ref={setElement}
      className={styles.cell}
      style={{ "--hue": hue } as CSSProperties}
      data-author
      data-tinted={hue !== undefined}
      data-open={card !== undefined}
      // Rows that scroll under a resting pointer open nothing.
      onPointerMove={({ buttons }) => buttons === 0 && hover(cell)}
      onPointerLeave={() => hover(undefined)}
    >
      {authors && place === 0 ? (
        <button
          type="button"
          tabIndex={-1}
          aria-label={`Line ${line + 1}: ${author ? spokenName(author) : NOT_KNOWN}`}
          {...pressable}
        >
          {author ? shortName(author, thread.id) : NOT_KNOWN}
        </button>
      ) : (
        <span {...pressable}>{author && place === 1 && callOf(author)}</span>
      )}
      {card && element && (
        <AuthorCard
          {...{ thread, path, line, author, onStep }}
          anchor={element}
          problem={authors?.problem}
          asked={Boolean(card.asked)}
          onOpen={open}
        />
      )}
    </div>
  );
}
