import { ChevronRight, SquareArrowOutUpRight, Undo2 } from "lucide-react";
import type { Conflict } from "../api/generated";
import { IconButton } from "../parts/components/Button";
import { Counts } from "../parts/diff/Counts";
import { OPEN_IN_EDITOR } from "../parts/files/openInMyEditor";
import { count } from "../parts/lib/format";
import { spellOutPath } from "../parts/lib/invisible";
import { deletion } from "../ship/words";
import styles from "./Rows.module.css";
import { isAsInHead, type Section } from "./rows";

const CONFLICTS: Partial<Record<Conflict, string>> = {
  marked: "Conflict, with markers",
  unmarked: "Conflict, no markers left",
};

interface Props {
  section: Section;
  /** Only the file with the cursor has stops for Tab. */
  hasCursor: boolean;
  viewed: boolean;
  onFold: () => void;
  onViewed: (viewed: boolean) => void;
  onOpen: () => void;
  onDiscard?: () => void;
}

export function FileHead({ section, hasCursor, viewed, onFold, onViewed, onOpen, onDiscard }: Props) {
  const { file, read, folded, comments } = section;
  const tabIndex = hasCursor ? 0 : -1;
  const name = file ? spellOutPath(file.path) : "Comments on files that are not listed here";
  const facts = [
    file?.conflict && (CONFLICTS[file.conflict] ?? `Conflict: ${deletion(file)}`),
    isAsInHead(section) &&
      (file?.action === "bringBack" ? "The commit leaves it deleted" : "The commit keeps it as in HEAD"),
    file?.submodule && "Submodule",
    ...(read?.loaded?.facts ?? []),
    folded && comments.length > 0 && count(comments.length, "comment"),
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <div className={styles.head}>
      <button
        type="button"
        className={styles.name}
        title={name}
        aria-expanded={!folded}
        tabIndex={tabIndex}
        onClick={onFold}
      >
        <ChevronRight />
        {file ? <code className="one-line">{name}</code> : <span className="one-line">{name}</span>}
      </button>
      <span className="one-line" title={facts} data-conflict={Boolean(file?.conflict)}>
        {facts}
      </span>
      {file && <Counts changes={{ added: file.added, removed: file.removed }} />}
      {(viewed || read?.loaded?.diff.version) && (
        <label>
          <input
            type="checkbox"
            aria-label={`Viewed ${name}`}
            checked={viewed}
            tabIndex={tabIndex}
            onChange={(event) => onViewed(event.target.checked)}
          />
          Viewed
        </label>
      )}
      {onDiscard && (
        <IconButton icon={Undo2} label={`Discard the changes to ${name}`} tabIndex={tabIndex} onClick={onDiscard} />
      )}
      {file && file.action !== "bringBack" && !file.submodule && (
        <IconButton icon={SquareArrowOutUpRight} label={OPEN_IN_EDITOR} tabIndex={tabIndex} onClick={onOpen} />
      )}
    </div>
  );
}
