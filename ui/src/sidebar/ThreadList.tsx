import { Plus } from "lucide-react";
import { type KeyboardEvent, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { LOCAL, nameOf } from "../api/computers";
import { startNewThread } from "../new-thread/NewThreadDialog";
import { useHandler } from "../parts/actions/registry";
import { IconButton } from "../parts/components/Button";
import { formatNumber } from "../parts/lib/format";
import { withComputer } from "../parts/threads/place";
import { useSelection, useThreads } from "../parts/threads/store";
import { AttemptsHead } from "./AttemptsHead";
import { useNow } from "./age";
import { FoldButton } from "./FoldButton";
import { setFolded, unfoldTo, useFolds } from "./folds";
import { type Line, outline } from "./outline";
import styles from "./Sidebar.module.css";
import { ThreadRow } from "./ThreadRow";

const LINE_HEIGHT = 47;

/** Draws only the lines in sight. Tab stops at one of them, and the arrow keys move on from there. */
export function ThreadList() {
  const threads = useThreads((state) => state.threads);
  const folds = useFolds();
  const { threadId, visit } = useSelection();
  const lines = useMemo(() => outline(threads ?? [], folds), [threads, folds]);
  const list = useRef<VirtualizerHandle>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState(threadId);
  const now = useNow();
  const stops = lines.filter(({ type }) => type !== "pinned");
  const stop = stops.find(({ key }) => key === cursor) ?? stops[0];

  const scrollTo = (line: Line) => list.current?.scrollToIndex(lines.indexOf(line), { align: "nearest" });

  // In two steps, since the line may not be there until its folds have opened.
  const [revealed, setRevealed] = useState<number>();
  const firstVisit = useRef(visit);
  const loaded = threads !== undefined;
  useEffect(() => {
    if (!loaded || !threadId) return;
    // What the user left folded stays so, until they go to a thread in it.
    if (visit !== firstVisit.current) unfoldTo(threadId);
    setCursor(threadId);
    setRevealed(visit);
  }, [loaded, threadId, visit]);
  const showCursor = useEffectEvent(() => stop && scrollTo(stop));
  useEffect(() => {
    if (revealed !== undefined) showCursor();
  }, [revealed]);

  function focusLine(line: Line | undefined) {
    if (!line) return;
    flushSync(() => setCursor(line.key));
    scrollTo(line);
    // A line that has only just been drawn is hidden until it has been measured.
    const focus = () => scroller.current?.querySelector<HTMLElement>("[tabindex='0']")?.focus({ preventScroll: true });
    focus();
    requestAnimationFrame(() =>
      requestAnimationFrame(() => scroller.current?.contains(document.activeElement) || focus()),
    );
  }
  useHandler("thread.focusList", () => focusLine(stop), stop !== undefined);

  function onKeyDown(event: KeyboardEvent) {
    // A row's menu is inside it for React, and has keys of its own.
    const own = event.target instanceof Node && event.currentTarget.contains(event.target);
    if (!stop || !own || event.altKey || event.ctrlKey || event.metaKey) return;
    const place = stops.indexOf(stop);
    const fold = (folded: boolean) => "folded" in stop && stop.folded !== undefined && setFolded(stop.key, folded);
    const keys: Record<string, () => unknown> = {
      ArrowDown: () => focusLine(stops[place + 1]),
      ArrowUp: () => focusLine(stops[place - 1]),
      Home: () => focusLine(stops[0]),
      End: () => focusLine(stops.at(-1)),
      ArrowLeft: () => fold(true),
      ArrowRight: () => fold(false),
    };
    const act = keys[event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: The keys are those of the buttons in it.
    <div ref={scroller} className={styles.list} onKeyDown={onKeyDown}>
      <Virtualizer
        ref={list}
        as="ul"
        item="li"
        data={lines}
        itemSize={LINE_HEIGHT}
        keepMounted={stop && [lines.indexOf(stop)]}
      >
        {(line) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: It only follows the focus.
          <div key={line.key} className={styles.line} onFocus={() => setCursor(line.key)}>
            <LineView line={line} selected={line.key === threadId} tabIndex={line === stop ? 0 : -1} now={now} />
          </div>
        )}
      </Virtualizer>
    </div>
  );
}

interface LineProps {
  line: Line;
  selected: boolean;
  tabIndex: number;
  now: number;
}

function LineView({ line, selected, tabIndex, now }: LineProps) {
  switch (line.type) {
    case "thread": {
      const { thread, depth, member, folded, hidden } = line;
      return <ThreadRow {...{ thread, depth, member, folded, hidden, selected, tabIndex, now }} />;
    }
    case "attempts":
      return <AttemptsHead line={line} tabIndex={tabIndex} />;
    case "pinned":
      return (
        <div className={styles.heading}>
          <h2 className={styles.pinned}>Pinned</h2>
        </div>
      );
    case "project": {
      const { computer, folder } = line.place;
      return (
        <div className={styles.heading}>
          <h2 title={withComputer(folder, computer)}>
            <FoldButton line={line} tabIndex={tabIndex}>
              {line.name}
              {computer !== LOCAL && <span className={styles.computer}> on {nameOf(computer)}</span>}
              {line.folded && ` (${formatNumber(line.size)})`}
            </FoldButton>
          </h2>
          <IconButton
            icon={Plus}
            label={`Add a thread to ${withComputer(line.name, computer)}`}
            tabIndex={tabIndex}
            onClick={() => startNewThread(line.place)}
          />
        </div>
      );
    }
    case "archive":
      return (
        <div className={styles.heading}>
          <FoldButton line={line} tabIndex={tabIndex}>
            Archived ({formatNumber(line.size)})
          </FoldButton>
        </div>
      );
  }
}
