import { memo } from "react";
import { Virtualizer } from "virtua";
import { FileLink } from "../files/FileLink";
import { isPlausible } from "../files/mentions";
import { useFiles } from "../files/useFiles";
import { Counts } from "./Counts";
import styles from "./Diff.module.css";
import { Line } from "./Line";
import { type DiffLine, isChange, lineInFile } from "./lines";
import { type ParsedFile, parseDiff } from "./parse";
import { usePaint } from "./usePaint";

/** Up to this many lines are simply drawn, so that the box has its height at once. */
const FEW_LINES = 200;

/** A unified diff of any number of files, as an agent gives it. */
export const Diff = memo(({ text }: { text: string }) =>
  parseDiff(text).map((file, index) => <File key={index} file={file} />),
);

function File({ file: { path, change, lines } }: { file: ParsedFile }) {
  const paint = usePaint(lines, path);
  const [file] = useFiles(isPlausible(path) ? [path] : []);
  const total = (kind: DiffLine["kind"]) => lines.filter((line) => line.kind === kind).length;
  const row = (line: DiffLine, index: number) => <Line key={index} line={line} index={index} paint={paint} />;
  return (
    <figure className={styles.file} dir="ltr">
      {path && (
        <figcaption>
          <code className={styles.path}>
            {file ? (
              <FileLink place={{ path: file, line: lineInFile(lines, lines.findIndex(isChange)) }}>{path}</FileLink>
            ) : (
              path
            )}
          </code>
          {change && <span>{change === "new" ? "New file" : "Deleted"}</span>}
          <Counts changes={{ added: total("added"), removed: total("removed") }} />
        </figcaption>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do */}
      <div className={styles.lines} tabIndex={0}>
        {lines.length > FEW_LINES ? <Virtualizer data={lines}>{row}</Virtualizer> : lines.map(row)}
      </div>
    </figure>
  );
}
