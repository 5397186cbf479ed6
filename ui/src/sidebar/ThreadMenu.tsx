import * as Menu from "@radix-ui/react-context-menu";
import { CornerDownRight, ListRestart, Pencil, Redo2, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { ThreadSummary } from "../api/generated";
import { startSubThread } from "../new-thread/NewThreadDialog";
import { showDialog } from "../overlays/dialogs";
import styles from "../overlays/Menu.module.css";
import { menuLayer } from "../overlays/menuLayer";
import { showBringBack } from "../rewind/BringBackDialog";
import { undoRewind } from "../rewind/undo";
import { DeleteDialog } from "./DeleteDialog";
import { RenameDialog } from "./RenameDialog";

export function ThreadMenu({ thread, children }: { thread: ThreadSummary; children: ReactNode }) {
  const rename = () => showDialog((close) => <RenameDialog thread={thread} onClose={close} />);
  const remove = () => showDialog((close) => <DeleteDialog thread={thread} onClose={close} />);
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>{children}</Menu.Trigger>
      <Menu.Portal container={menuLayer}>
        <Menu.Content className={styles.menu} aria-label={thread.title} collisionPadding={8}>
          <Menu.Item className={styles.item} disabled={!thread.canUndoRewind} onSelect={() => undoRewind(thread.id)}>
            <Redo2 />
            Undo rewind
          </Menu.Item>
          <Menu.Item className={styles.item} disabled={!thread.canBringBack} onSelect={() => showBringBack(thread.id)}>
            <ListRestart />
            Bring back turns
          </Menu.Item>
          <Menu.Separator className={styles.separator} />
          <Menu.Item className={styles.item} onSelect={() => startSubThread(thread)}>
            <CornerDownRight />
            New sub-thread
          </Menu.Item>
          <Menu.Item className={styles.item} onSelect={rename}>
            <Pencil />
            Rename
          </Menu.Item>
          <Menu.Item className={styles.item} onSelect={remove}>
            <Trash2 />
            Delete
          </Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
