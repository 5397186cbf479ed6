import { Bookmark, ChevronRight, FileText, Footprints, LifeBuoy, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import type { HistoryTurn, KeptState, Starter, ThreadSummary, TurnStatus } from "../api/generated";
import { type Mark, MarkView } from "../bisect/Mark";
import { loneFileOf } from "../parts/checkpoints/loneFile";
import { Counts } from "../parts/diff/Counts";
import { folderName, formatRecentTime, formatTime } from "../parts/lib/format";
import styles from "./Row.module.css";
import { nameBisected, ownerOf, type Row } from "./rows";

/** Deeper branches share the last lane, or they would push the text out. */
const LAST_LANE = 5;
const STARTERS: Record<Starter, string | undefined> = {
  user: undefined,
  agent: "by the agent",
  parent: "from the parent",
  report: "report",
  slate: "from the slate",
  summary: undefined,
};
const STATUSES: Record<TurnStatus, string | undefined> = {
  completed: undefined,
  running: "running",
  stopped: "stopped",
  failed: "failed",
};

interface Props {
  id: string;
  row: Row;
  thread: ThreadSummary;
  active: boolean;
  /** Whether it is the first of two points to compare. */
  marked: boolean;
  /** Absent unless a bisect is shown. */
  marks?: ReadonlyMap<string, Mark>;
  open: boolean;
  onSelect: () => void;
  onChoose: () => void;
  onToggle: (turn: HistoryTurn) => void;
}

export function RowView({ id, row, thread, active, marked, marks, open, onSelect, onChoose, onToggle }: Props) {
  const isTurn = row.type === "turn";
  const inner = ownerOf(row) !== undefined;
  const mark = marks?.get(row.key);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and the keys
    <div
      id={id}
      className={styles.row}
      role="treeitem"
      aria-level={inner ? 2 : 1}
      aria-selected={active}
      aria-expanded={isTurn ? open : undefined}
      data-type={row.type}
      data-cut={row.lane > 0}
      data-verdict={mark?.verdict}
      onClick={onSelect}
      onDoubleClick={onChoose}
    >
      {marks && <MarkView mark={mark} />}
      <Lanes row={row} inner={inner} />
      <span
        className={styles.toggle}
        aria-hidden
        onClick={() => isTurn && onToggle(row.turn)}
        onDoubleClick={(event) => event.stopPropagation()}
      >
        {isTurn && <ChevronRight />}
      </span>
      <Cells {...cellsOf(row, thread)} marked={marked} blame={mark?.blame} />
    </div>
  );
}

/** The lines that pass the row, and its own dot. */
function Lanes({ row: { lane, opens, closes }, inner }: { row: Row; inner: boolean }) {
  const own = Math.min(lane, LAST_LANE);
  const passing = Array.from({ length: own }, (_, index) => index);
  return (
    <span className={styles.lanes}>
      {passing.map((index) => (
        <i key={index} data-down data-up />
      ))}
      <i data-dot={!inner} data-up={inner ? !closes : !opens} data-down={!closes} data-elbow={opens && own > 0} />
    </span>
  );
}

interface Content {
  lead?: ReactNode;
  text: string;
  tags?: (string | false | undefined)[];
  changes?: ReactNode;
  time?: number;
}

function cellsOf(row: Row, thread: ThreadSummary): Content {
  switch (row.type) {
    case "start":
      return { text: "Start of the thread" };
    case "turn":
      return turnCells(row.turn);
    case "step": {
      const text = row.step.label || "The whole turn";
      return {
        lead: <Footprints />,
        text,
        tags: [`step ${row.index + 1}`],
        changes: <Counts changes={row.step.changes} />,
      };
    }
    case "file": {
      const { path, added, removed } = row.file;
      return { lead: <FileText />, text: path, changes: <Counts changes={{ added, removed }} /> };
    }
    case "bisected":
      return { lead: row.state.span && <Pencil />, text: nameBisected(row.state) };
    case "note":
      return { text: row.text };
    case "state":
      return stateCells(row.state, thread);
    case "now":
      return { text: "Now" };
  }
}

function turnCells({ number, preview, cut, startedBy, status, changes, after, startedAt }: HistoryTurn): Content {
  const uncounted = after || status === "running" ? undefined : "No checkpoint";
  return {
    lead: number,
    text: preview || "Images",
    tags: [cut && "cut", STARTERS[startedBy], STATUSES[status]],
    changes: changes?.files ? <Counts changes={changes} /> : changes ? "No changes" : uncounted,
    time: startedAt,
  };
}

function stateCells(state: KeptState, { id, folder }: ThreadSummary): Content {
  const { named, label, thread, at } = state;
  const file = loneFileOf(state, folder);
  return {
    lead: named ? <Bookmark /> : <LifeBuoy />,
    text: label,
    tags: [
      named ? "named checkpoint" : "saved state",
      file && `only ${folderName(file)}`,
      thread !== null && thread.id !== id && thread.title,
    ],
    time: at,
  };
}

function Cells({ lead, text, tags = [], changes, time, marked, blame }: Content & { marked: boolean; blame?: string }) {
  return (
    <>
      <span className={styles.lead}>{lead}</span>{" "}
      <span className={`${styles.text} one-line`} dir="auto" title={text}>
        {text}
      </span>{" "}
      {[...new Set(tags)].map(
        (tag) =>
          tag && (
            <span key={tag} className={`${styles.tag} one-line`} dir="auto">
              {tag}
            </span>
          ),
      )}
      {blame && <span className={`${styles.tag} ${styles.blame}`}>{blame}</span>}
      {marked && <span className={`${styles.tag} ${styles.marked}`}>comparing</span>}{" "}
      <span className={styles.changes}>{changes}</span>{" "}
      <span className={styles.time} title={time === undefined ? undefined : formatTime(time)}>
        {time !== undefined && formatRecentTime(time)}
      </span>
    </>
  );
}
