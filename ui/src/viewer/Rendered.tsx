import { type ReactNode, useState } from "react";
import type { Side } from "../api/generated";
import { imageSource } from "../parts/files/paths";
import { formatBytes } from "../parts/lib/format";
import { Markdown } from "../parts/markdown/Markdown";
import { MAX_MARKDOWN } from "../transcript/output/lines";
import styles from "./ViewerPane.module.css";

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown)$/i.test(path);
}

/** Whether a text has a form other than its source. */
export function canRender(path: string, text: string): boolean {
  return text !== "" && (isMarkdown(path) ? text.length <= MAX_MARKDOWN : /\.svg$/i.test(path));
}

/** A file as anything but lines: a document, a picture, or the reason why there is nothing to see. */
export function Rendered({ path, content }: { path: string; content: Side }): ReactNode {
  const source = imageSource(path, content);
  if (source && !(content.type === "text" && content.text === "")) {
    return <Picture key={source} path={path} source={source} bytes={"bytes" in content ? content.bytes : undefined} />;
  }
  if (content.type !== "text" || content.text === "") return <Note>{whyNothing(content)}</Note>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
    <section className={styles.document} aria-label={path} tabIndex={0} data-content>
      <Markdown text={content.text} file={path} />
    </section>
  );
}

export function Note({ children }: { children: ReactNode }) {
  return (
    <p className={styles.note} role="status">
      {children}
    </p>
  );
}

function whyNothing(content: Side): string {
  switch (content.type) {
    case "absent":
      return "This file is not there any more. If it comes back, it shows here.";
    case "binary":
      return `This is a binary file of ${formatBytes(content.bytes)}, with no text to show.`;
    case "tooLarge":
      return `This file has ${formatBytes(content.bytes)}. The viewer shows files of up to 4 MB.`;
    default:
      return "This file is empty.";
  }
}

function Picture({ path, source, bytes }: { path: string; source: string; bytes?: number }) {
  const [size, setSize] = useState<string>();
  const [isBroken, setBroken] = useState(false);
  if (isBroken) return <Note>This image cannot be drawn. It may be damaged, or only half written.</Note>;
  return (
    <figure className={styles.picture}>
      <img
        src={source}
        alt={path}
        onLoad={({ currentTarget }) => setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
        onError={() => setBroken(true)}
      />
      <figcaption>{[size, bytes && formatBytes(bytes)].filter(Boolean).join(", ")}</figcaption>
    </figure>
  );
}
