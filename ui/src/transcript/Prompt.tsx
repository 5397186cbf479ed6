import type { ReactNode } from "react";
import type { ImageId } from "../api/generated";
import { StoredImages } from "../images/StoredImages";
import styles from "./Prompt.module.css";

interface Props {
  text: string;
  images: ImageId[];
  script?: boolean;
  /** Whether it came in the middle of a turn. */
  steered?: boolean;
  caption: ReactNode;
}

/** What the user sent. */
export function Prompt({ text, images, script, steered, caption }: Props) {
  return (
    <div className={styles.prompt} data-steered={steered}>
      <div>
        {text && (script ? <pre>{text}</pre> : <p dir="auto">{text}</p>)}
        <StoredImages ids={images} />
      </div>
      <span>{caption}</span>
    </div>
  );
}
