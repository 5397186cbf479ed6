import { SquareArrowOutUpRight } from "lucide-react";
import { type KeyboardEvent, useEffect, useMemo, useRef, useState } from "react";
import type { ComputerId } from "../../api/backend";
import { useConnection } from "../../api/computers";
import { isLinkError, toApiError } from "../../api/errors";
import type { ApiError, FileChange, FileDiff } from "../../api/generated";
import { IconButton } from "../components/Button";
import { Waiting } from "../components/Spinner";
import { OPEN_IN_EDITOR, openInMyEditor } from "../files/openInMyEditor";
import { spellOutPath } from "../lib/invisible";
import { useElapsed } from "../lib/useElapsed";
import { Refusal } from "../refusals/Refusal";
import styles from "./DiffView.module.css";
import { FileList } from "./FileList";
import { factsOf } from "./facts";
import { LineList } from "./LineList";
import { toLines } from "./lines";
import { Sides } from "./Sides";

interface Props {
  files: FileChange[];
  /** The file in view is read again whenever this changes. */
  load: (path: string) => Promise<FileDiff>;
  computer: ComputerId;
  /** Where the files are, for opening one in the editor. */
  folder: string;
  firstPath?: string;
  takesFocus?: boolean;
}

/** Changed files, and the diff of one of them. */
export function DiffView({ files, load, computer, folder, firstPath, takesFocus }: Props) {
  const [wanted, setWanted] = useState(firstPath);
  const selected = Math.max(
    0,
    files.findIndex(({ path }) => path === wanted),
  );
  const file = files[selected];
  const pane = useRef<HTMLElement>(null);
  const cursorLine = useRef<() => number | undefined>(null);
  const { diff, error } = useFileDiff(computer, file?.path, load);
  const facts = useMemo(() => diff && factsOf(diff), [diff]);
  const lines = useMemo(() => diff && toLines(diff), [diff]);
  useEffect(() => {
    if (takesFocus) pane.current?.focus();
  }, [takesFocus]);
  if (!file) return null;

  function stepThroughFiles(event: KeyboardEvent) {
    const next = files[{ "]": selected + 1, "[": selected - 1 }[event.key] ?? -1];
    if (!next) return;
    pane.current?.focus();
    setWanted(next.path);
  }

  const hasLines = diff && [diff.old, diff.new].every(({ type }) => type === "text" || type === "absent");
  return (
    <div className={styles.frame}>
      <div className={styles.view}>
        {files.length > 1 && (
          <FileList files={files} selected={selected} onSelect={(index) => setWanted(files[index]?.path)} />
        )}
        <section ref={pane} className={styles.pane} aria-label={file.path} tabIndex={-1} onKeyDown={stepThroughFiles}>
          <header>
            <code className="one-line" title={spellOutPath(file.path)}>
              {spellOutPath(file.path)}
            </code>
            <span>{facts?.join(" · ")}</span>
            {file.action !== "bringBack" && (
              <IconButton
                icon={SquareArrowOutUpRight}
                label={OPEN_IN_EDITOR}
                onClick={() => openInMyEditor({ computer, folder }, file.path, cursorLine.current?.())}
              />
            )}
          </header>
          {error && <Refusal error={error} />}
          {!diff && !error && <Loading />}
          {diff && !hasLines && <Sides key={file.path} diff={diff} />}
          {lines && lines.length > 0 && (
            <LineList key={file.path} path={file.path} lines={lines} cursorLine={cursorLine} />
          )}
        </section>
      </div>
    </div>
  );
}

/** What was read of the same file stays until the next reading has come. */
function useFileDiff(
  computer: ComputerId,
  path: string | undefined,
  load: Props["load"],
): { diff?: FileDiff; error?: ApiError } {
  const [read, setRead] = useState<{ path: string; diff?: FileDiff; error?: ApiError }>();
  const connection = useConnection(computer);
  // A new connection reads it again.
  useEffect(() => {
    if (path === undefined) return;
    let wanted = true;
    load(path).then(
      (diff) => wanted && setRead({ path, diff }),
      (thrown) => {
        const error = toApiError(thrown);
        if (wanted) setRead((old) => (isLinkError(error) && old?.path === path ? old : { path, error }));
      },
    );
    return () => {
      wanted = false;
    };
  }, [path, load, connection]);
  return read && read.path === path ? read : {};
}

function Loading() {
  return useElapsed(200) && <Waiting>Reading the file…</Waiting>;
}
