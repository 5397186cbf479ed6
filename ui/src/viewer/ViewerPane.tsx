import { Code, Search, SquareArrowOutUpRight, X } from "lucide-react";
import { type KeyboardEvent, useLayoutEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { nameOf, useIsConnected } from "../api/computers";
import type { ThreadSummary } from "../api/generated";
import { AuthorsToggle } from "../blame/AuthorsToggle";
import { useAuthorsShown } from "../blame/store";
import { actionWith } from "../parts/actions/bindings";
import { useHandler } from "../parts/actions/registry";
import { IconButton } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { OPEN_IN_EDITOR, openInMyEditor } from "../parts/files/openInMyEditor";
import { absolutePath, splitPath } from "../parts/files/paths";
import { closeFile, useViewer, type Viewing } from "../parts/files/store";
import { useFile } from "../parts/files/useFile";
import { chordOf } from "../parts/lib/chord";
import { count, formatNumber } from "../parts/lib/format";
import { useElapsed } from "../parts/lib/useElapsed";
import { Pane } from "../parts/panes/Pane";
import { Refusal } from "../parts/refusals/Refusal";
import { placeOfThread } from "../parts/threads/place";
import { isWaiting } from "../parts/threads/waiting";
import { FindBar } from "../transcript/find/FindBar";
import { LineView, type LineViewHandle } from "./LineView";
import { canRender, isMarkdown, Note, Rendered } from "./Rendered";
import { type Layout, layOut, MOST_LINES } from "./text";
import { useFind } from "./useFind";
import { useGutter } from "./useGutter";
import styles from "./ViewerPane.module.css";

const LOOK_EVERY_MS = 1000;
const FIND_WORDS = { field: "Find in the file", up: "Previous match", down: "Next match" };

/** The file that the thread has open, as it is now. */
export function ViewerPane({ thread }: { thread: ThreadSummary }) {
  const viewing = useViewer(thread.id);
  if (!viewing) return null;
  return (
    <Pane
      as="section"
      name="changes"
      handle={{ label: "Width of the file", edge: "left" }}
      className={styles.pane}
      aria-label="File"
      data-shares={isWaiting(thread)}
      tabIndex={-1}
    >
      <File key={viewing.path} thread={thread} viewing={viewing} />
    </Pane>
  );
}

function File({ thread, viewing }: { thread: ThreadSummary; viewing: Viewing }) {
  const { path } = viewing;
  const place = placeOfThread(thread);
  const connected = useIsConnected(place.computer);
  const { content, error } = useFile(thread, path, LOOK_EVERY_MS);
  const text = content?.type === "text" ? content.text : "";
  const layout = useMemo(() => layOut(text), [text]);
  const frame = useRef<HTMLDivElement>(null);
  const lineView = useRef<LineViewHandle>(null);
  const focusContent = () => (frame.current?.querySelector<HTMLElement>("[data-content]") ?? frame.current)?.focus();
  const find = useFind(layout.text, () => lineView.current?.reading()?.start ?? 0, focusContent);

  // Only the source has lines to go to, or to search.
  const [chosen, setChosen] = useState<{ viewing: Viewing; source: boolean }>();
  const wantsSource = find.asked > 0 || (chosen?.viewing === viewing ? chosen.source : viewing.line !== undefined);
  const showsLines = text !== "" && (wantsSource || !canRender(path, text));

  // The pane is given the focus, and hands it on to whatever the keys should scroll.
  useLayoutEffect(() => {
    const pane = frame.current?.parentElement;
    if (document.activeElement === pane || document.activeElement === frame.current) focusContent();
    pane?.addEventListener("focus", focusContent);
    return () => pane?.removeEventListener("focus", focusContent);
  });

  const canEdit = content !== undefined && content.type !== "absent";
  const edit = () => openInMyEditor(place, path, (lineView.current?.reading()?.line ?? 0) + 1);
  useHandler("file.editor", edit, canEdit);

  const { isOffered, gutter } = useGutter(frame, thread, path, showsLines ? content : undefined);
  const hasAuthors = isOffered && text !== "";
  useHandler("authors.why", askWhy, hasAuthors);

  function showAuthors(shown: boolean) {
    useAuthorsShown.setState({ viewer: shown });
    if (shown) setChosen({ viewing, source: true });
  }

  function askWhy() {
    if (!gutter) flushSync(() => showAuthors(true));
    lineView.current?.askWhy();
  }

  function openFind() {
    setChosen({ viewing, source: true });
    find.open();
  }

  function toggleSource() {
    if (find.asked > 0) find.close();
    setChosen({ viewing, source: !showsLines });
  }

  function onKeyDown(event: KeyboardEvent) {
    const chord = event.defaultPrevented ? undefined : chordOf(event.nativeEvent);
    if (chord === "Escape") find.asked > 0 ? find.close() : closeFile(thread.id);
    else if (chord && text && actionWith(chord)?.id === "conversation.find") openFind();
    else return;
    event.preventDefault();
  }

  const [folder, name] = splitPath(path);
  const remark = connected
    ? showsLines && (remarkOn(viewing, layout) ?? gutter?.authors?.problem)
    : `As last read from ${nameOf(place.computer)}.`;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of all that is inside
    <div ref={frame} className={styles.file} tabIndex={-1} onKeyDown={onKeyDown}>
      <div className={styles.header}>
        <h2 title={absolutePath(place.folder, path)}>
          <bdi className="one-line">{name}</bdi> <bdi className="one-line">{folder.slice(0, -1) || folder}</bdi>
        </h2>
        {hasAuthors && <AuthorsToggle shown={gutter !== undefined} onChange={showAuthors} />}
        {canRender(path, text) && (
          <IconButton icon={Code} label="Show the source" aria-pressed={showsLines} onClick={toggleSource} />
        )}
        {text && <IconButton icon={Search} label="Find in the file" onClick={openFind} />}
        {canEdit && <IconButton icon={SquareArrowOutUpRight} label={OPEN_IN_EDITOR} onClick={edit} />}
        <IconButton icon={X} label="Close the file" onClick={() => closeFile(thread.id)} />
      </div>
      {find.asked > 0 && <FindBar find={find} words={FIND_WORDS} forward="down" />}
      {error && <Refusal error={error} />}
      {!content &&
        !error &&
        (connected ? <Loading /> : <Note>The file appears once {nameOf(place.computer)} is connected.</Note>)}
      {content && !showsLines && <Rendered path={path} content={content} />}
      {showsLines && <LineView ref={lineView} viewing={viewing} layout={layout} find={find} gutter={gutter} />}
      {content && remark && <p className={styles.remark}>{remark}</p>}
    </div>
  );
}

function remarkOn({ path, line = 0 }: Viewing, { text, lines, isCut }: Layout): string | undefined {
  if (isCut) return `Only the first ${count(MOST_LINES, "line")} are shown.`;
  if (line > lines.length)
    return `There is no line ${formatNumber(line)} now. The file has ${count(lines.length, "line")}.`;
  if (isMarkdown(path) && !canRender(path, text)) return "This is the source. It is too long to show as a document.";
  return undefined;
}

function Loading() {
  return useElapsed(200) && <Waiting>Reading the file…</Waiting>;
}
