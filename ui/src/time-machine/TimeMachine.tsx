import { type KeyboardEvent, useEffect, useId, useMemo, useRef, useState } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { hasCall, useComputer } from "../api/computers";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useCall } from "../api/useCall";
import { useNotification } from "../api/useNotification";
import { BisectPanel, type Request } from "../bisect/BisectPanel";
import { useBisect } from "../bisect/store";
import { QUESTION } from "../bisect/words";
import { Button } from "../parts/components/Button";
import { Input } from "../parts/components/Fields";
import { Key } from "../parts/components/Key";
import { Presentational } from "../parts/components/Presentational";
import { Waiting } from "../parts/components/Spinner";
import { chordOf } from "../parts/lib/chord";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { placeOfThread } from "../parts/threads/place";
import { fillTrialCommand } from "../parts/trials/useTrialCommand";
import { revealTurn } from "../transcript/places";
import { withOtherStates } from "./marks";
import { showNameCheckpoint } from "./named";
import { compare, type Point, pointOf } from "./points";
import { RowView } from "./RowView";
import { actionsOf, type RowAction } from "./rowActions";
import { layOut, matching, numbered, ownerOf, type Row, withContents } from "./rows";
import styles from "./TimeMachine.module.css";
import { useBisectRows } from "./useBisectRows";
import { useCursor } from "./useCursor";
import { useOpenedTurns } from "./useOpenedTurns";

const ROW_HEIGHT = 32;
/** How much of what follows the latest prompt is in view at first. */
const ROWS_AFTER = 4;

export function showTimeMachine(thread: ThreadSummary) {
  showDialog((close) => <TimeMachine thread={thread} onClose={close} />);
}

/** Opens the Time Machine at the search for the step that broke a command. It does not run `command` yet. */
export function showBisect(thread: ThreadSummary, command?: string) {
  if (command) fillTrialCommand(thread, { command });
  showDialog((close) => <TimeMachine thread={thread} firstRequest={{ anew: Boolean(command) }} onClose={close} />);
}

interface Props extends DialogProps {
  thread: ThreadSummary;
  firstRequest?: Request;
}

function TimeMachine({ thread, firstRequest, onClose }: Props) {
  const { result: history, error, reload } = useCall("history/read", { threadId: thread.id });
  useNotification(({ method, params }) => method === "thread/changed" && params.threadId === thread.id && reload());
  const [filter, setFilter] = useState("");
  const [mark, setMark] = useState<Point>();
  const { opened, toggle, open } = useOpenedTurns(thread);
  const known = useBisect(thread.id);
  const bisect = (!known.starting && known.bisect) || undefined;
  const [request, setRequest] = useState(firstRequest);
  const showsBisect = Boolean(request ?? bisect ?? (known.starting || known.refusal));
  const canBisect = hasCall(useComputer(computerOf(thread.id)), "history/bisect");
  const all = useMemo(() => (history ? layOut(history) : []), [history]);
  const plain = useMemo(() => withContents(matching(all, filter), opened), [all, filter, opened]);
  const rows = useMemo(() => (bisect && !filter ? withOtherStates(plain, bisect) : plain), [plain, bisect, filter]);
  const { marks, trying, blamed } = useBisectRows(bisect, rows, history?.turns, open);
  const typed = useMemo(() => numbered(all, filter)?.key, [all, filter]);
  const sought = filter ? typed : blamed?.key;
  const { index, row, moved, select, moveBy } = useCursor(rows, sought);
  const id = useId();
  const tree = useRef<HTMLDivElement>(null);
  const search = useRef<HTMLInputElement>(null);
  const list = useRef<VirtualizerHandle>(null);

  // A filter can leave the index as it was, and the row out of view.
  useEffect(() => {
    const shown = moved ? index : Math.min(index + ROWS_AFTER, rows.length - 1);
    if (shown >= 0) list.current?.scrollToIndex(shown, { align: "nearest" });
  }, [index, filter]);

  // The list follows a bisect, unless the user is reading in it.
  const followed = trying ? rows.indexOf(trying) : -1;
  useEffect(() => {
    if (followed >= 0 && !tree.current?.matches(":hover, :focus"))
      list.current?.scrollToIndex(followed, { align: "nearest" });
  }, [followed]);

  const [chosen, ...others] = row ? actionsOf(row, thread) : [];
  const name: RowAction = { key: "N", label: "Name a checkpoint", run: () => showNameCheckpoint(thread) };
  const ask: RowAction | undefined = canBisect ? { key: "W", label: QUESTION, run: () => setRequest({}) } : undefined;
  const actions = [...others, ...(row ? comparing(row) : [])];
  const afterwards = useRef<() => void>(undefined);
  if (row?.type === "turn" && !row.turn.cut) {
    actions.push({ key: "V", label: "Read it", run: () => leave(() => revealTurn(thread.id, row.turn.id)) });
  }

  function leave(next: () => void) {
    afterwards.current = next;
    onClose();
  }

  function hideBisect() {
    setRequest(undefined);
    tree.current?.focus();
  }

  function comparing(from: Row): RowAction[] {
    const point = pointOf(from, thread.folder);
    if (!point) return [];
    if (!mark) return [{ key: "C", label: "Compare from here", run: () => setMark(point) }];
    if (mark.key === point.key) return [{ key: "C", label: "Stop comparing", run: () => setMark(undefined) }];
    const run = () => {
      setMark(undefined);
      compare(placeOfThread(thread), mark, point);
    };
    return [{ key: "C", label: "Compare to here", run }];
  }

  /** What the key does in the list, if anything. */
  function effectOf(chord: string | undefined): (() => void) | undefined {
    const page = Math.max(1, Math.floor((list.current?.viewportSize ?? 0) / ROW_HEIGHT) - 1);
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -rows.length, End: rows.length };
    const step = steps[chord as keyof typeof steps];
    if (step) return () => moveBy(step);
    if (chord === "Enter") return chosen?.run;
    if (chord === "/") return () => search.current?.select();
    const owner = row && ownerOf(row);
    if (owner && chord === "ArrowLeft") return () => select(owner.id);
    if (row?.type === "turn" && (chord === "Space" || chord === (opened.has(row.key) ? "ArrowLeft" : "ArrowRight"))) {
      return () => toggle(row.turn);
    }
    if (row?.type === "turn" && chord === "ArrowRight") return () => moveBy(1);
    return [chosen, ...actions, name, ask].find((action) => action?.key === chord)?.run;
  }

  function onTreeKey(event: KeyboardEvent) {
    const effect = effectOf(chordOf(event.nativeEvent));
    if (effect) event.preventDefault();
    effect?.();
  }

  function onSearchKey(event: KeyboardEvent) {
    if (!["ArrowUp", "ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    tree.current?.focus();
  }

  const button = (action: RowAction, look: "quiet" | "plain") => (
    <Button
      key={action.key}
      small={look === "quiet"}
      look={look}
      aria-keyshortcuts={action.key}
      onClick={() => {
        // So that the keys go on working, and the next dialog gives the focus back to the list.
        tree.current?.focus();
        action.run();
      }}
    >
      <Key chord={action.key} decorative />
      {action.label}
    </Button>
  );

  return (
    <Dialog
      title="Time Machine"
      subtitle={thread.title}
      size={showsBisect ? "full" : "wide"}
      steady={!showsBisect && "tall"}
      closeLabel="Close"
      aside={
        <div className={styles.aside}>
          {chosen?.label !== name.label && button(name, "plain")}
          {ask && !showsBisect && button(ask, "plain")}
        </div>
      }
      // Beside a bisect, the dialog's main button would be taken for the answer to it.
      confirm={showsBisect ? undefined : chosen}
      onGone={() => afterwards.current?.()}
      onClose={onClose}
    >
      <div className={styles.columns}>
        <div className={styles.history}>
          <div className={styles.search}>
            <Input
              ref={search}
              aria-label="Find a prompt or checkpoint"
              placeholder="Press / to find a prompt, a number or a checkpoint"
              dir="auto"
              value={filter}
              onChange={(event) => setFilter(event.target.value)}
              onKeyDown={onSearchKey}
            />
          </div>
          {error && <Refusal error={error} onRetry={reload} />}
          <div
            ref={tree}
            className={styles.tree}
            role="tree"
            aria-label="History"
            aria-busy={!history}
            aria-activedescendant={row && `${id}-${index}`}
            tabIndex={0}
            data-initial-focus
            onKeyDown={onTreeKey}
          >
            <Virtualizer
              as={Presentational}
              item={Presentational}
              ref={list}
              data={rows}
              itemSize={ROW_HEIGHT}
              keepMounted={row ? [index] : undefined}
            >
              {(each, place) => (
                <RowView
                  key={each.key}
                  id={`${id}-${place}`}
                  row={each}
                  thread={thread}
                  active={each === row}
                  marked={each.key === mark?.key}
                  marks={marks}
                  open={opened.has(each.key)}
                  onSelect={() => select(each.key)}
                  onChoose={() => actionsOf(each, thread)[0]?.run()}
                  onToggle={toggle}
                />
              )}
            </Virtualizer>
          </div>
          <div className={styles.moves}>
            {!history && !error && <Waiting>Reading the history…</Waiting>}
            {history && !row && <p role="status">No prompt or checkpoint matches.</p>}
            {showsBisect && chosen && button(chosen, "quiet")}
            {actions.map((action) => button(action, "quiet"))}
            {mark && <p role="status">Go to the point to compare {mark.name} with, and press C.</p>}
          </div>
        </div>
        {showsBisect && (
          <BisectPanel
            thread={thread}
            turns={history?.turns}
            known={known}
            request={request}
            onHide={hideBisect}
            onLeave={leave}
          />
        )}
      </div>
    </Dialog>
  );
}
