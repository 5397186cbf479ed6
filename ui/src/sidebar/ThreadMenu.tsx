import * as Menu from "@radix-ui/react-context-menu";
import {
  Archive,
  ArchiveRestore,
  CircleDot,
  CircleStop,
  CornerDownRight,
  FileDown,
  GitBranch,
  Globe,
  ListRestart,
  type LucideIcon,
  Pencil,
  Pin,
  PinOff,
  Redo2,
  SquareTerminal,
  Trash2,
} from "lucide-react";
import type { ReactNode } from "react";
import { LOCAL } from "../api/computers";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { startSubThread } from "../new-thread/NewThreadDialog";
import { Needs } from "../parts/computers/Needs";
import styles from "../parts/overlays/Menu.module.css";
import { menuLayer } from "../parts/overlays/menuLayer";
import { openPort } from "../parts/ports/open";
import { stopProcesses, useProcesses } from "../parts/processes/store";
import { useSelection } from "../parts/threads/store";
import { bringBackLabel, showBringBackFor } from "../rewind/BringBackDialog";
import { undoRewind } from "../rewind/undo";
import { showRenameBranch } from "../ship/BranchNameDialog";
import {
  askToDelete,
  exportThread,
  openInTerminal,
  rename,
  toggleArchived,
  togglePinned,
  toggleUnread,
} from "./actions";

/** The thread itself shows them all. */
const MOST_PORTS = 3;

export function ThreadMenu({ thread, children }: { thread: ThreadSummary; children: ReactNode }) {
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>{children}</Menu.Trigger>
      <Menu.Portal container={menuLayer}>
        <Menu.Content className={styles.menu} aria-label={thread.title} collisionPadding={8}>
          <Items thread={thread} />
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

function Items({ thread }: { thread: ThreadSummary }) {
  const inView = useSelection().threadId === thread.id;
  const computer = computerOf(thread.id);
  const processes = useProcesses(thread.id);
  const ports = [...new Set(processes.flatMap(({ ports }) => ports))].slice(0, MOST_PORTS);
  const item = (Icon: LucideIcon, label: string, run: (thread: ThreadSummary) => unknown, enabled = true) => (
    <Menu.Item key={label} className={styles.item} disabled={!enabled} onSelect={() => run(thread)}>
      <Icon />
      {label}
    </Menu.Item>
  );
  const separator = <Menu.Separator className={styles.separator} />;
  return (
    <>
      <Needs computer={computer} call="rewind/undo">
        {item(Redo2, "Undo rewind", ({ id }) => undoRewind(id), thread.canUndoRewind)}
      </Needs>
      <Needs computer={computer} call="rewind/bringBack">
        {item(ListRestart, bringBackLabel(thread), showBringBackFor, thread.canBringBack)}
      </Needs>
      {separator}
      {processes.length > 0 && (
        <>
          {ports.map((port) => item(Globe, `Open port ${port}`, () => openPort(computer, port)))}
          {item(CircleStop, "Stop what it left running", ({ id }) => stopProcesses(id, processes))}
          {separator}
        </>
      )}
      {item(CornerDownRight, "New sub-thread", startSubThread)}
      {computer === LOCAL && item(SquareTerminal, "Open in terminal", openInTerminal)}
      <Needs computer={computer} call="thread/export">
        {item(FileDown, "Export as Markdown", exportThread)}
      </Needs>
      {separator}
      {item(Pencil, "Rename", rename)}
      <Needs computer={computer} call="git/renameBranch">
        {(thread.branch || thread.worktree) && item(GitBranch, "Rename branch", showRenameBranch)}
      </Needs>
      {item(thread.pinned ? PinOff : Pin, thread.pinned ? "Unpin" : "Pin", togglePinned, !thread.archived)}
      {item(CircleDot, thread.unread ? "Mark as read" : "Mark as unread", toggleUnread, thread.unread || !inView)}
      {item(thread.archived ? ArchiveRestore : Archive, thread.archived ? "Restore" : "Archive", toggleArchived)}
      {item(Trash2, "Delete", askToDelete)}
    </>
  );
}
