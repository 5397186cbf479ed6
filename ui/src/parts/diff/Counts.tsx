import type { ChangeCount, FileChange } from "../../api/generated";
import { count, formatNumber } from "../lib/format";
import styles from "./Counts.module.css";

/** "3 files, +42 −17". Without `files`, only the lines. */
export function Counts({
  changes: { files, added, removed },
}: {
  changes: Omit<ChangeCount, "files"> & { files?: number };
}) {
  return (
    <span className={styles.counts}>
      {files !== undefined && count(files, "file")}
      {added + removed > 0 && (
        <>
          {files !== undefined && ", "}
          <span className={styles.added}>+{formatNumber(added)}</span>{" "}
          <span className={styles.removed}>−{formatNumber(removed)}</span>
        </>
      )}
    </span>
  );
}

export function countChanges(files: Pick<FileChange, "added" | "removed">[]): ChangeCount {
  const total = (side: "added" | "removed") => files.reduce((sum, file) => sum + file[side], 0);
  return { files: files.length, added: total("added"), removed: total("removed") };
}
