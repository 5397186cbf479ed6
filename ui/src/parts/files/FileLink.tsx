import { type ReactNode, type SyntheticEvent, use } from "react";
import { useSelection } from "../threads/store";
import styles from "./FileLink.module.css";
import type { FilePlace } from "./mentions";
import { FileOwner } from "./owner";
import { showFile } from "./store";

/** `pointer` is for a link inside another control, which cannot hold a second one. */
export type Reach = "tab" | "noTab" | "pointer";

interface Props {
  place: FilePlace;
  reach?: Reach;
  children: ReactNode;
}

/** Opens a file in the viewer of the thread whose text names it. */
export function FileLink({ place: { path, line, lastLine }, reach = "tab", children }: Props) {
  const owner = use(FileOwner);
  function open(event: SyntheticEvent) {
    event.preventDefault();
    owner?.show();
    const { threadId } = useSelection.getState();
    if (threadId) showFile(threadId, path, line, lastLine);
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it has a role wherever it may
    <span
      {...(reach !== "pointer" && { role: "link", tabIndex: reach === "tab" ? 0 : -1 })}
      className={styles.link}
      title={line ? `Open ${path} at line ${line}` : `Open ${path}`}
      data-file
      onClick={(event) => isSelecting(event.currentTarget) || open(event)}
      onKeyDown={(event) => event.key === "Enter" && open(event)}
    >
      {children}
    </span>
  );
}

/** A drag over part of the name ends in a click too. */
function isSelecting(link: Element): boolean {
  const selection = getSelection();
  return selection?.isCollapsed === false && link.contains(selection.anchorNode);
}
