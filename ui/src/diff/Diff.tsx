import { memo, useState } from "react";
import { Button } from "../components/Button";
import { formatNumber } from "../lib/format";
import styles from "./Diff.module.css";
import { type DiffLine, type FileDiff, parseDiff } from "./parse";

/** More lines than this are drawn only on request, since they would stall the window. */
const FIRST_LINES = 400;
const SIGNS: Record<DiffLine["kind"], string> = { added: "+", removed: "−", kept: "", gap: "⋯", note: "" };

/** A unified diff of any number of files. */
export const Diff = memo(({ text }: { text: string }) =>
  parseDiff(text).map((file, index) => <File key={index} file={file} />),
);

function File({ file: { path, change, lines } }: { file: FileDiff }) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? lines : lines.slice(0, FIRST_LINES);
  const total = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  const [added, removed] = [total("added"), total("removed")];
  return (
    <figure className={styles.file} dir="ltr">
      {path && (
        <figcaption>
          <code className={styles.path}>{path}</code>
          {change && <span>{change === "new" ? "New file" : "Deleted"}</span>}
          {added > 0 && <span data-kind="added">+{formatNumber(added)}</span>}
          {removed > 0 && <span data-kind="removed">−{formatNumber(removed)}</span>}
        </figcaption>
      )}
      <div className={styles.lines}>
        {shown.map(({ kind, text, number }, index) => (
          <div key={index} className={styles.line} data-kind={kind}>
            <span aria-hidden>{number}</span>
            <span>{SIGNS[kind]}</span>
            <code>{text}</code>
          </div>
        ))}
        {shown.length < lines.length && (
          <Button small look="link" onClick={() => setWhole(true)}>
            Show all {formatNumber(lines.length)} lines
          </Button>
        )}
      </div>
    </figure>
  );
}
