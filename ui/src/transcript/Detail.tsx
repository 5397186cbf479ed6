import type { ReactNode } from "react";
import type { Format } from "../api/generated";
import { Diff } from "../parts/diff/Diff";
import { Markdown } from "../parts/markdown/Markdown";
import { Coloured } from "../parts/output/Coloured";
import { useFoundIn } from "./found";
import styles from "./items.module.css";
import { detailText } from "./output/detailText";
import { Output } from "./output/Output";

/** A longer diff draws only the lines in view, among which a match may not be. */
const FEW_LINES = 200;

interface Props {
  text: string;
  format?: Format;
  /** Its name among the parts of the turn that can be searched. */
  part?: string;
}

/** What a tool was given or gave, or what an approval is about. */
export function Detail({ text, format = "text", part }: Props): ReactNode {
  const found = useFoundIn(part);
  if (!text) return null;
  switch (format) {
    case "text":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
        <pre className={styles.detail} data-part={part} tabIndex={0}>
          <Coloured text={text} />
        </pre>
      );
    case "diff":
      if (found && text.split("\n").length > FEW_LINES)
        return <Output text={detailText(text, format)} part={found.part} />;
      return (
        <div className={styles.diff} data-part={part}>
          <Diff text={text} />
        </div>
      );
    case "plan":
      return (
        <div className={styles.plan} data-part={part}>
          <Markdown text={text} />
        </div>
      );
  }
}
