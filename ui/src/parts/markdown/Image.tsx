import { type ReactNode, use } from "react";
import type { ThreadSummary } from "../../api/generated";
import { imageSource } from "../files/paths";
import { useFile } from "../files/useFile";
import { useSelectedThread } from "../threads/store";
import { placeAt, SourceFile } from "./addresses";
import { Link } from "./Link";
import styles from "./Markdown.module.css";

/** Only an image that a file has beside it is drawn. Any other is a link. */
export function Image({ address = "", alt = "" }: { address?: string; alt?: string }) {
  const sourceFile = use(SourceFile);
  const thread = useSelectedThread();
  const place = sourceFile === undefined ? undefined : placeAt(address, sourceFile);
  const link = <Link address={address}>{alt ? `Image: ${alt}` : "Image"}</Link>;
  return thread && place ? <FromFile thread={thread} path={place.path} alt={alt} otherwise={link} /> : link;
}

interface Props {
  thread: ThreadSummary;
  path: string;
  alt: string;
  otherwise: ReactNode;
}

function FromFile({ thread, path, alt, otherwise }: Props): ReactNode {
  const source = imageSource(path, useFile(thread, path).content);
  return source ? <img className={styles.image} src={source} alt={alt} /> : otherwise;
}
