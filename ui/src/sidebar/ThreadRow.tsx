import { ChevronRight, Ellipsis } from "lucide-react";
import { type MouseEvent, memo, useRef } from "react";
import { useIsConnected } from "../api/computers";
import { computerOf } from "../api/threadIds";
import { IconButton } from "../parts/components/Button";
import { formatTime } from "../parts/lib/format";
import { nameOfAttempt } from "../parts/threads/attempts";
import { selectThread } from "../parts/threads/store";
import { formatAge } from "./age";
import { setFolded } from "./folds";
import { indentBy } from "./indent";
import { StateMark } from "./marks";
import { stateOf, type ThreadLine } from "./outline";
import styles from "./Sidebar.module.css";
import { ThreadFacts } from "./ThreadFacts";
import { ThreadMenu } from "./ThreadMenu";

interface Props extends Omit<ThreadLine, "type" | "key"> {
  selected: boolean;
  tabIndex: number;
  now: number;
}

export const ThreadRow = memo(({ thread, depth, member, folded, hidden, selected, tabIndex, now }: Props) => {
  const row = useRef<HTMLButtonElement>(null);
  const state = stateOf(thread);
  const connected = useIsConnected(computerOf(thread.id));

  // The group's head has the title, unless this one was renamed.
  const isRenamed = member && member.title !== `${member.attempt.title} (attempt ${member.attempt.number})`;
  const title = member ? `${nameOfAttempt(member)}${isRenamed ? ` · ${thread.title}` : ""}` : thread.title;

  // WebKit can follow the press that opened the menu with a click. Opening the thread would close the menu again.
  function select({ currentTarget }: MouseEvent<HTMLElement>) {
    if (currentTarget.dataset.state !== "open") selectThread(thread.id);
  }

  function openMenu({ currentTarget }: MouseEvent<HTMLElement>) {
    const { left: clientX, bottom: clientY } = currentTarget.getBoundingClientRect();
    row.current?.dispatchEvent(new window.MouseEvent("contextmenu", { bubbles: true, clientX, clientY }));
  }

  return (
    <div className={styles.thread} style={indentBy(depth)}>
      <ThreadMenu thread={thread}>
        <button
          ref={row}
          type="button"
          className={styles.row}
          aria-current={selected}
          data-unread={thread.unread}
          tabIndex={tabIndex}
          onClick={select}
        >
          <span className={`${styles.title} one-line`} data-away={!connected} dir="auto" title={thread.title}>
            {title}
          </span>
          <span className={styles.state}>
            {hidden !== state && <StateMark state={hidden} under />}
            <StateMark state={state} />
            <span className={styles.age} title={`Last used ${formatTime(thread.usedAt)}`}>
              {formatAge(now - thread.usedAt)}
            </span>
          </span>
          <ThreadFacts thread={thread} member={member} connected={connected} />
        </button>
      </ThreadMenu>
      {folded !== undefined && (
        <button
          type="button"
          className={styles.fold}
          aria-label={`Threads under ${title}`}
          aria-expanded={!folded}
          tabIndex={tabIndex}
          onClick={() => setFolded(thread.id, !folded)}
        >
          <ChevronRight className={styles.chevron} />
        </button>
      )}
      <span className={styles.more}>
        <IconButton
          icon={Ellipsis}
          label={`Menu of ${title}`}
          aria-haspopup="menu"
          tabIndex={tabIndex}
          onClick={openMenu}
        />
      </span>
    </div>
  );
});
