import { showCompare } from "../attempts/CompareDialog";
import { Button } from "../parts/components/Button";
import { FoldButton } from "./FoldButton";
import { indentBy } from "./indent";
import type { AttemptsLine } from "./outline";
import styles from "./Sidebar.module.css";

/** The line above the threads that try one prompt. */
export function AttemptsHead({ line, tabIndex }: { line: AttemptsLine; tabIndex: number }) {
  const { title } = line.first.attempt;
  return (
    <div className={styles.attempts} style={indentBy(line.depth)}>
      <FoldButton line={line} tabIndex={tabIndex}>
        <bdi title={title}>{title}</bdi>
        {line.folded && ` (${line.size})`}
      </FoldButton>
      <Button
        look="link"
        small
        aria-label={`Compare the attempts at ${title}`}
        tabIndex={tabIndex}
        onClick={() => showCompare(line.first)}
      >
        Compare
      </Button>
    </div>
  );
}
