import { type ReactNode, useState } from "react";
import type { FileDiff, ImageContent, Side } from "../../api/generated";
import { formatBytes } from "../lib/format";
import styles from "./DiffView.module.css";

/** Before and after, for a file that has no lines to compare. */
export function Sides({ diff }: { diff: FileDiff }) {
  const figure = (label: string, side: Side) =>
    side.type !== "absent" && (
      <figure>
        <figcaption>{label}</figcaption>
        <Content label={label} side={side} />
      </figure>
    );
  return (
    <div className={styles.sides}>
      {figure("Before", diff.old)}
      {figure("After", diff.new)}
    </div>
  );
}

function Content({ label, side }: { label: string; side: Exclude<Side, { type: "absent" }> }): ReactNode {
  switch (side.type) {
    case "image":
      return <Picture label={label} {...side} />;
    case "link":
      return (
        <p>
          A link to <code>{side.target}</code>
        </p>
      );
    case "text":
      return <p>Text, {formatBytes(new Blob([side.text]).size)}</p>;
    case "binary":
      return <p>Binary, {formatBytes(side.bytes)}</p>;
    case "tooLarge":
      return <p>Too large to show, {formatBytes(side.bytes)}</p>;
  }
}

function Picture({ label, image, bytes }: { label: string; image: ImageContent; bytes: number }) {
  const [size, setSize] = useState("Image");
  return (
    <>
      <p>
        {size}, {formatBytes(bytes)}
      </p>
      <img
        src={`data:${image.mediaType};base64,${image.data}`}
        alt={label}
        onLoad={({ currentTarget }) => setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
      />
    </>
  );
}
