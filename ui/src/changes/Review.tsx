import { Eye } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import type { Hunk, ThreadSummary } from "../api/generated";
import { askAbout, cellOf } from "../blame/card";
import { useAuthorsShown } from "../blame/store";
import { useHandler } from "../parts/actions/registry";
import frame from "../parts/diff/DiffView.module.css";
import { FileList, type Ticks } from "../parts/diff/FileList";
import { LONG_LINE } from "../parts/diff/Line";
import { lineInFile } from "../parts/diff/lines";
import { openInMyEditor } from "../parts/files/openInMyEditor";
import { focusAtEnd } from "../parts/lib/focus";
import { showToast } from "../parts/overlays/toast";
import { placeOfThread } from "../parts/threads/place";
import { CommentCard } from "./CommentCard";
import { endsOf, excerptOf, spotAt } from "./comment";
import { beginComment, type Comment, editComment, followLines } from "./comments";
import { discard } from "./discard";
import { FileHead } from "./FileHead";
import { FileRows } from "./FileRows";
import { newLineAt, useGutter } from "./gutter";
import { isBefore, nextChange, step } from "./moves";
import styles from "./Rows.module.css";
import {
  isAsInHead,
  isStop,
  LINE_HEIGHT,
  linesOf,
  locate,
  type Mark,
  markOf,
  type Position,
  type Row,
  type Section,
  type Side,
} from "./rows";
import { nameOfScope, type Scope } from "./store";
import type { Listing } from "./useListing";
import { useReads } from "./useReads";
import { useSections } from "./useSections";
import { type Align, positionOf, useViewport } from "./useViewport";

interface Props {
  thread: ThreadSummary;
  scope: Scope;
  listing: Listing;
  comments: Comment[];
  split: boolean;
  /** Whether the host can tell who wrote a line. */
  hasAuthors: boolean;
  showsAuthors: boolean;
  takesFocus: boolean;
  canDiscard: boolean;
  ticks?: Ticks;
  reload: () => void;
}

/** All the files of one scope as one scrolling diff, beside their list. A cursor walks its rows. */
export function Review(props: Props) {
  const { thread, scope, listing, comments, split, hasAuthors, showsAuthors, takesFocus, canDiscard, ticks, reload } =
    props;
  const { id: threadId } = thread;
  const { files } = listing;
  const id = useId();
  const { reader, viewed, mark } = useReads(
    listing,
    `${threadId} viewed ${nameOfScope(scope)}`,
    scope.type === "turn",
    comments,
  );
  const isViewed = (path: string) => Object.hasOwn(viewed, path);
  // A viewed file is folded, unless the user says otherwise.
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean | undefined>>(new Map());
  const [opened, setOpened] = useState<ReadonlyMap<string, number[]>>(new Map());
  const [whole, setWhole] = useState<ReadonlySet<string>>(new Set());
  const sections = useSections(files, comments, (path) => ({
    read: reader.reads.get(path),
    folded: folds.get(path) ?? isViewed(path),
    opened: opened.get(path),
    split,
  }));
  const { box, layout, size, inView, topRow, drawn, near, onScroll, reveal, holdAt, observe } = useViewport(sections);
  const between = ([from, to]: readonly [Position, Position]) => sections.slice(from[0], to[0] + 1);
  const drawAuthor = useGutter(thread, listing, showsAuthors ? between(inView) : [], topRow);

  const [selection, setSelection] = useState<{ anchor: Mark; cursor: Mark }>(() => {
    const first = markOf(sections, [0, 1]);
    return { anchor: first, cursor: first };
  });
  const [cursor, anchor] = [locate(sections, selection.cursor), locate(sections, selection.anchor)];
  const isCursorInView = !isBefore(cursor, inView[0]) && !isBefore(inView[1], cursor);
  const current = isCursorInView ? cursor[0] : inView[0][0];
  const [toWrite, setToWrite] = useState<string>();
  const discarding = useRef(false);

  useEffect(() => {
    const wanted = [...between(inView), ...between(near).filter(({ folded }) => !folded)];
    reader.want(wanted.flatMap(({ file }) => (file && !file.submodule ? [file.path] : [])));
  });
  // A turn's diff has the numbers of its own time.
  useEffect(() => {
    if (scope.type !== "turn") followLines(threadId, comments, (path) => reader.reads.get(path)?.loaded?.lines);
  });
  useEffect(() => observe(box.current), [observe, box]);
  useEffect(() => {
    if (takesFocus) box.current?.focus();
  }, [takesFocus, box]);
  // The form is drawn and measured before it is scrolled to.
  useLayoutEffect(() => {
    if (!toWrite) return;
    setToWrite(undefined);
    focusAtEnd(document.getElementById(`${id}-${cursor.join("-")}`)?.querySelector("textarea") ?? null);
    reveal(cursor, "nearest");
  });

  function moveTo(position: Position | undefined, align?: Align, extend = false) {
    if (!position || !sections[position[0]]) return;
    const to = markOf(sections, position);
    setSelection({ anchor: extend && position[0] === anchor[0] ? selection.anchor : to, cursor: to });
    if (align) reveal(position, align);
  }

  function moveToFile(index: number) {
    if (!sections[index]) return;
    moveTo([index, Math.max(0, sections[index].rows.findIndex(isStop))]);
    reveal([index, 0], "start");
  }

  /** The last file may not have been read, so which row is its last is left open. */
  function moveToEnd() {
    const end = { path: sections.at(-1)?.path ?? "", key: "end", order: Infinity };
    setSelection({ anchor: end, cursor: end });
    holdAt(end);
  }

  function write(path: string, key: string, order: number) {
    const to = { path, key, order };
    setSelection({ anchor: to, cursor: to });
    setToWrite(key);
  }

  function comment(from: Position, to: Position, side?: Side) {
    const section = sections[to[0]];
    const [first, last] = spanOf(from, to);
    const [lines, rows] = [section?.read?.loaded?.lines ?? [], section?.rows.slice(first, last + 1) ?? []];
    const chosen = linesOf(rows, side);
    const end = chosen.at(-1);
    if (!section || end === undefined) return;
    const excerpt = excerptOf(
      section.path,
      chosen.flatMap((index) => lines[index] ?? []),
    );
    write(
      section.path,
      beginComment(threadId, { ...excerpt, ends: endsOf(lines, chosen) }, spotAt(lines, end)),
      rows.at(-1)?.order ?? 0,
    );
  }

  function edit({ path }: Section, row: Row & { type: "comment" }) {
    editComment(threadId, row.comment);
    write(path, row.key, row.order);
  }

  function fold({ path, folded }: Section) {
    setFolds(new Map(folds).set(path, !folded));
  }

  function setViewed(path: string, on: boolean) {
    mark(path, on);
    setFolds(new Map(folds).set(path, undefined));
  }

  /** Shows what the row hides. False if that is nothing. */
  function open(section: Section, row: Row): boolean {
    const { path, read } = section;
    const isLong = (index: number) => (read?.loaded?.lines[index]?.text.length ?? 0) > LONG_LINE;
    if (row.type === "head") fold(section);
    else if (row.type === "comment") edit(section, row);
    else if (row.type === "fold") setOpened(new Map(opened).set(path, [...(opened.get(path) ?? []), row.order]));
    else if (linesOf([row]).some(isLong) && !whole.has(`${row.key} ${path}`))
      setWhole(new Set(whole).add(`${row.key} ${path}`));
    else return false;
    return true;
  }

  function openInEditor(index: number) {
    const section = sections[index];
    if (!section?.file || section.file.action === "bringBack" || section.file.submodule) return;
    const here = index === cursor[0] ? section.rows.slice(cursor[1], cursor[1] + 1) : [];
    const [line = 0] = [...linesOf(here), ...linesOf(section.rows.filter(isStop).slice(0, 1))];
    openInMyEditor(placeOfThread(thread), section.path, lineInFile(section.read?.loaded?.lines ?? [], line));
  }

  /** From a row without an author, such as a removed line, it goes on to the nearest of its file that has one. */
  function askWhy() {
    const [index, from] = isCursorInView ? cursor : topRow;
    const section = sections[index];
    if (!section) return;
    const rows = [...section.rows.keys()].filter((row) => newLineAt(section, row) !== undefined);
    const row = rows.find((each) => each >= from) ?? rows.at(-1) ?? 0;
    const line = newLineAt(section, row);
    if (line === undefined) return showToast({ text: "Move to an added or unchanged line to see who wrote it." });
    useAuthorsShown.setState({ review: true });
    moveTo([index, row], "nearest");
    askAbout(cellOf(section.path, line));
  }
  useHandler("authors.why", askWhy, hasAuthors);

  /** Only what has been shown can be discarded. */
  function discarderOf(section: Section) {
    const { path, read } = section;
    const version = read?.loaded?.diff.version;
    if (!canDiscard || !version || isAsInHead(section)) return undefined;
    return async (hunk?: Hunk) => {
      if (discarding.current) return;
      discarding.current = true;
      box.current?.focus();
      await discard({ threadId, path, version, hunks: hunk && [hunk], ...listing.origin }, reload);
      discarding.current = false;
    };
  }

  function onKeyDown(event: KeyboardEvent) {
    const section = sections[cursor[0]];
    const row = section?.rows[cursor[1]];
    const isForControl =
      event.target !== box.current && (event.key === "Enter" || event.target instanceof HTMLTextAreaElement);
    if (!section || !row || isForControl || event.metaKey) return;
    // An author's card is drawn elsewhere in the page, but its keys come by here.
    if (!event.currentTarget.contains(event.target as Node)) return;
    // Brackets need AltGr on many layouts.
    if ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph")) return;
    const from = isCursorInView ? cursor : inView[0];
    const page = Math.floor(size / LINE_HEIGHT) - 3;
    const by = (rows: number) => () => moveTo(step(sections, from, rows), "nearest", event.shiftKey);
    // What acts on a row that was scrolled away shows it first.
    const here = (act: () => unknown) => () => (isCursorInView ? event.repeat || act() : reveal(cursor, "center"));
    const keys: Record<string, (() => unknown) | undefined> = {
      ArrowDown: by(1),
      ArrowUp: by(-1),
      PageDown: by(page),
      PageUp: by(-page),
      End: event.shiftKey ? by(section.rows.length - 1 - from[1]) : moveToEnd,
      Home: by(event.shiftKey ? -from[1] : -Number.MAX_SAFE_INTEGER),
      ArrowLeft: here(() => section.folded || fold(section)),
      ArrowRight: here(() => section.folded && fold(section)),
      n: () => moveTo(nextChange(sections, from, 1), "center"),
      p: () => moveTo(nextChange(sections, from, -1), "center"),
      "]": () => moveToFile(current + 1),
      "[": () => moveToFile(current - 1),
      v: here(() => setViewed(section.path, !isViewed(section.path))),
      o: () => openInEditor(current),
      c: here(() => comment(anchor, cursor)),
      Enter: here(() => open(section, row) || comment(anchor, cursor)),
      Delete: here(() => {
        if (row.type === "head") discarderOf(section)?.();
        else if (row.type === "line" && row.hunk) discarderOf(section)?.(row.hunk);
      }),
    };
    const act = keys[event.key];
    if (!act) return;
    event.preventDefault();
    box.current?.focus();
    act();
  }

  function onClick({ target, shiftKey }: MouseEvent) {
    const element = target instanceof Element && target.closest<HTMLElement>("[data-row]");
    if (!element || target.closest("[data-comment] button")) return;
    const position = positionOf(element);
    const section = sections[position[0]];
    const row = section?.rows[position[1]];
    if (!section || !row) return;
    moveTo(position, undefined, shiftKey);
    const side = target.closest("[data-side=left]") ? "left" : "right";
    if (target.closest("[data-number]")) comment(shiftKey ? anchor : position, position, side);
    else if (row.type === "fold" || (row.type === "line" && target.closest("small"))) open(section, row);
  }

  /** The cursor's row stays drawn wherever it is, and so does a comment that has the focus. */
  function rowsToDraw(index: number, { rows }: Section): number[] {
    const [from, to] = drawn;
    const isInRange = index >= from[0] && index <= to[0];
    if (!isInRange && index !== cursor[0]) return [];
    const [first, last] = [index === from[0] ? from[1] : 0, index === to[0] ? to[1] : rows.length - 1];
    const range = isInRange ? Array.from({ length: last - first + 1 }, (_, offset) => first + offset) : [];
    return [...new Set([0, ...range, index === cursor[0] ? cursor[1] : 0])].sort((one, other) => one - other);
  }

  let rowCount = 0;
  const drawnFiles = sections.flatMap((section, index) => {
    const { path, rows } = section;
    const [rowsBefore, toDraw] = [rowCount, rowsToDraw(index, section)];
    rowCount += rows.length;
    if (toDraw.length === 0) return [];
    const onDiscard = discarderOf(section);
    return (
      <FileRows
        key={path}
        {...{ section, index, id, rowsBefore, observe, onDiscard }}
        start={layout.starts[index] ?? 0}
        tops={layout.tops[index] ?? []}
        drawn={toDraw}
        selected={index === cursor[0] ? spanOf(anchor, cursor) : undefined}
        isWhole={({ key }) => whole.has(`${key} ${path}`)}
        onRetry={reload}
        drawAuthor={showsAuthors ? (row) => drawAuthor(section, [index, row]) : undefined}
        head={
          <FileHead
            section={section}
            hasCursor={index === cursor[0]}
            viewed={isViewed(path)}
            onFold={() => fold(section)}
            onViewed={(on) => setViewed(path, on)}
            onOpen={() => openInEditor(index)}
            onDiscard={onDiscard && (() => onDiscard())}
          />
        }
        drawComment={(row) => (
          <CommentCard
            threadId={threadId}
            comment={row.comment}
            adrift={row.adrift}
            onEdit={() => edit(section, row)}
            onLeave={() => box.current?.focus()}
          />
        )}
      />
    );
  });

  return (
    <div className={frame.frame}>
      <div className={frame.view}>
        {(files.length > 1 || (ticks && files.length > 0)) && (
          <FileList
            files={files}
            selected={Math.min(current, files.length - 1)}
            ticks={ticks}
            after={(path) => isViewed(path) && <Eye role="img" aria-label="Viewed" aria-hidden={false} />}
            onSelect={moveToFile}
          />
        )}
        <section className={frame.pane}>
          {/* biome-ignore lint/a11y/useSemanticElements: a table cannot place its rows freely */}
          <div
            ref={box}
            className={styles.grid}
            role="grid"
            aria-label="Changed lines"
            aria-multiselectable
            aria-rowcount={rowCount}
            aria-activedescendant={`${id}-${cursor.join("-")}`}
            tabIndex={0}
            dir="ltr"
            onScroll={onScroll}
            onKeyDown={onKeyDown}
            onClick={onClick}
            onFocus={({ target }) => {
              const row = target.closest<HTMLElement>("[data-type=comment]");
              if (row) moveTo(positionOf(row));
            }}
          >
            <div style={{ height: layout.total }}>{drawnFiles}</div>
          </div>
        </section>
      </div>
    </div>
  );
}

/** The first and last selected rows of the cursor's file. A selection does not leave its file. */
function spanOf(anchor: Position, [section, row]: Position): [number, number] {
  const other = anchor[0] === section ? anchor[1] : row;
  return [Math.min(other, row), Math.max(other, row)];
}
