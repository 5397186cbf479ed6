import type { MemoryFile } from "../api/generated";
import { Check } from "../parts/components/Check";
import { count, folderName } from "../parts/lib/format";
import styles from "./Effects.module.css";
import { Group } from "./Group";

interface Props {
  files: MemoryFile[];
  takenBack: boolean;
}

/** Offered only if the later turns wrote to the agent's memory. */
export function MemoryChoice({ files, takenBack, onChange }: Props & { onChange: (takenBack: boolean) => void }) {
  if (files.length === 0) return null;
  return (
    <Check
      type="checkbox"
      label={`Also take back what the later turns wrote to ${count(files.length, "memory file")}`}
      description="What other sessions wrote stays. The Time Machine can return each file."
      checked={takenBack}
      onChange={(event) => onChange(event.target.checked)}
    />
  );
}

export function MemoryFiles({ files, takenBack }: Props) {
  return (
    <Group title="The agent’s memory" size={files.length}>
      <ol className={styles.turns}>
        {files.map(({ path, collides }) => (
          <li key={path} className="one-line" title={path}>
            <span>{takenBack && !collides ? "Goes back" : "Stays"}</span>
            <bdi>{folderName(path, 2)}</bdi>
          </li>
        ))}
      </ol>
    </Group>
  );
}
