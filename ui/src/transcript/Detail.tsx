import type { ReactNode } from "react";
import type { Format } from "../api/generated";
import { Diff } from "../parts/diff/Diff";
import { Markdown } from "../parts/markdown/Markdown";
import styles from "./items.module.css";

/** What a tool was given or gave, or what an approval is about. */
export function Detail({ text, format = "text" }: { text: string; format?: Format }): ReactNode {
  if (!text) return null;
  switch (format) {
    case "text":
      return <pre className={styles.detail}>{text}</pre>;
    case "diff":
      return <Diff text={text} />;
    case "plan":
      return (
        <div className={styles.plan}>
          <Markdown text={text} />
        </div>
      );
  }
}
