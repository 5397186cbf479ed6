import type { Doubt } from "../api/generated";
import styles from "./project.module.css";

const DOUBTS: Record<Doubt, string> = {
  agent: "Respool asks each time, since an agent made this worktree, and the command can run code from its files.",
  remoteBase:
    "Respool asks each time, since this worktree comes from a remote branch, and the command can run code from its files.",
};

/** A command to approve, and how long the approval lasts. */
export function CommandText({ command, doubt }: { command: string; doubt?: Doubt | null }) {
  return (
    <>
      <pre className={styles.command}>{command}</pre>
      <p>
        It runs as you, outside any agent’s access mode.{" "}
        {doubt ? DOUBTS[doubt] : "Once you run it, exactly this text is approved for this project."}
      </p>
    </>
  );
}
