import { FileDiff, MessageSquare, Undo2 } from "lucide-react";
import type { KeyboardEvent } from "react";
import { createPortal } from "react-dom";
import type { LineAuthor, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { showDiff } from "../parts/diff/DiffDialog";
import { formatRecentTime } from "../parts/lib/format";
import { menuLayer } from "../parts/overlays/menuLayer";
import { openTakeBack, TAKE_BACK } from "../rewind/takeBack";
import styles from "./Authors.module.css";
import { closeCard } from "./card";
import { useBeside } from "./useBeside";
import { callOf, fullName, remarksOn } from "./words";

/** In characters. The engine cuts a prompt here. */
const PREVIEW_LENGTH = 200;

interface Props {
  thread: ThreadSummary;
  path: string;
  line: number;
  /** Without either of these two, the answer has yet to come. */
  author?: LineAuthor;
  problem?: string;
  anchor: HTMLElement;
  asked: boolean;
  /** Opens the author's place in the conversation. */
  onOpen?: () => void;
  onStep?: (direction: 1 | -1) => void;
}

/** All that is known of a line's author, and what can be done about it. */
export function AuthorCard({ thread, path, line, author, problem, anchor, asked, onOpen, onStep }: Props) {
  const { card, leave } = useBeside(anchor, asked);
  const leaving = (act: () => void) => () => {
    leave();
    act();
  };

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const { key, target, currentTarget, shiftKey } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const stops = [...currentTarget.querySelectorAll("button")];
    const at = stops.indexOf(target as HTMLButtonElement);
    const next = stops.at(shiftKey ? Math.max(at, 0) - 1 : (at + 1) % stops.length);
    const keys: Record<string, (() => void) | undefined> = {
      Enter: target === currentTarget && onOpen ? leaving(onOpen) : undefined,
      ArrowDown: onStep && (() => onStep(1)),
      ArrowUp: onStep && (() => onStep(-1)),
      // The card is drawn at the end of the page, from where Tab would lead far away from its line.
      Tab: () => (next ? next.focus() : leave()),
    };
    if (!keys[key]) return;
    event.preventDefault();
    keys[key]();
  }

  return createPortal(
    <section
      ref={card}
      className={styles.card}
      aria-label={`Author of line ${line + 1}`}
      tabIndex={-1}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget, relatedTarget }) =>
        relatedTarget && !currentTarget.contains(relatedTarget) && closeCard()
      }
    >
      {author ? <About author={author} line={line} /> : problem ? <p>{problem}</p> : <Waiting>Finding out…</Waiting>}
      {author && <Choices {...{ thread, path, author, onOpen, leaving }} />}
      {asked && onStep && author && (
        <p className={styles.hint}>
          <kbd>↑</kbd> <kbd>↓</kbd> previous and next author
        </p>
      )}
    </section>,
    menuLayer,
  );
}

function About({ author, line }: { author: LineAuthor; line: number }) {
  const { agent, at, turn } = author;
  const facts = [`Line ${line + 1}`, agent && AGENTS[agent].name, at && formatRecentTime(at)];
  const call = callOf(author);
  return (
    <>
      <div>
        <b dir="auto">{fullName(author)}</b>
        <p className={styles.hint}>{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {turn?.preview && (
        <blockquote dir="auto" data-script={agent !== null && AGENTS[agent].runsScripts}>
          {turn.preview}
          {[...turn.preview].length >= PREVIEW_LENGTH && "…"}
        </blockquote>
      )}
      {call && <code>{call}</code>}
      {remarksOn(author).map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
    </>
  );
}

interface ChoicesProps extends Pick<Props, "thread" | "path" | "onOpen"> {
  author: LineAuthor;
  leaving: (act: () => void) => () => void;
}

function Choices({ thread, path, author, onOpen, leaving }: ChoicesProps) {
  const { span, stateId, canTakeBack } = author;
  const name = [fullName(author), callOf(author) ?? author.turn?.preview].filter(Boolean).join(": ");
  const isElsewhere = stateId && !canTakeBack && span && span.folder !== thread.folder;
  return (
    <>
      {isElsewhere && <p>This step ran in another folder, so it cannot be taken back from here.</p>}
      <div className={styles.choices}>
        {onOpen && (
          <Button small look="link" icon={MessageSquare} onClick={leaving(onOpen)}>
            Show in the conversation
          </Button>
        )}
        {span && (
          <Button
            small
            look="link"
            icon={FileDiff}
            onClick={leaving(() => showDiff(name, { computer: computerOf(thread.id), ...span }, path))}
          >
            Show what it changed
          </Button>
        )}
        {stateId && canTakeBack && (
          <Button small look="link" icon={Undo2} onClick={leaving(() => openTakeBack(thread.id, { stateId }, name))}>
            {TAKE_BACK}
          </Button>
        )}
      </div>
    </>
  );
}
