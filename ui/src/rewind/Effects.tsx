import type { ReactNode } from "react";
import type { FileAction, FileChange, SkippedPath, Turn } from "../api/generated";
import { PathList, SkippedList } from "../checkpoints/PathList";
import { count, formatNumber } from "../lib/format";
import styles from "./Effects.module.css";
import { summarize } from "./plan";

const ACTIONS: Record<FileAction, string> = { restore: "restore", remove: "remove", bringBack: "bring back" };

interface Props {
  files: FileChange[];
  skipped: SkippedPath[];
  ends: string[];
  folders?: string[];
  editedSince?: string[];
  leaving?: Turn[];
}

/** Everything that a plan touches, with what would be missed most at the top. */
export function Effects({ files, skipped, ends, folders = [], editedSince = [], leaving = [] }: Props) {
  const plain = (paths: string[]) => <PathList rows={paths.map((path) => ({ path }))} />;
  return (
    <div className={styles.effects}>
      <Group title="Background work that ends" size={ends.length}>
        {plain(ends)}
      </Group>
      <Group title="Edited since the rewind" size={editedSince.length}>
        {plain(editedSince)}
      </Group>
      <Group title={`Changes taken back: ${summarize(files)}`} size={files.length}>
        <PathList rows={files.map((file) => ({ path: file.path, detail: <Change file={file} /> }))} />
      </Group>
      <Group title={count(folders.length, "folder")} size={folders.length}>
        {plain(folders)}
      </Group>
      <Group title="Not in a checkpoint, so left as is" size={skipped.length}>
        <SkippedList skipped={skipped} />
      </Group>
      <Group title="Leaving the conversation" size={leaving.length}>
        <ol className={styles.turns}>
          {leaving.map(({ id, number, prompt }) => (
            <li key={id} className="one-line">
              <span>Turn {number}</span>
              {prompt.slice(0, 200)}
            </li>
          ))}
        </ol>
      </Group>
    </div>
  );
}

function Group({ title, size, children }: { title: string; size: number; children: ReactNode }) {
  if (size === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

function Change({ file: { action, added, removed, counted } }: { file: FileChange }) {
  return (
    <span className={styles.change}>
      {counted && added > 0 && <span className={styles.added}>+{formatNumber(added)}</span>}
      {counted && removed > 0 && <span className={styles.removed}>−{formatNumber(removed)}</span>}
      <span className={styles.action}>{ACTIONS[action]}</span>
    </span>
  );
}
