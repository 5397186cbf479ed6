import * as Menu from "@radix-ui/react-context-menu";
import { ClipboardPaste, Copy, type LucideIcon, MessageSquareQuote, Search, TextSelect } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import { createPortal, flushSync } from "react-dom";
import { useStore } from "zustand";
import type { Terminal, ThreadId } from "../api/generated";
import { useHandler } from "../parts/actions/registry";
import { Button, IconButton } from "../parts/components/Button";
import { appendParagraph } from "../parts/drafts/store";
import { focusAtEnd, focusComposer } from "../parts/lib/focus";
import { fenced } from "../parts/markdown/fenced";
import menu from "../parts/overlays/Menu.module.css";
import { menuLayer } from "../parts/overlays/menuLayer";
import { attempt } from "../parts/refusals/attempt";
import styles from "./Drawer.module.css";
import { Find } from "./Find";
import type { Session } from "./Session";
import { Status } from "./Status";

const SEND = "Send to composer";

interface Props {
  threadId: ThreadId;
  terminal: Terminal;
  session: Session;
  /** Where in the drawer's bar its buttons go. */
  tools: HTMLElement | null;
}

/** The terminal in view, and what can be done with its text. */
export function Screen({ threadId, terminal, session, tools }: Props) {
  const { exit } = terminal;
  const frame = useRef<HTMLDivElement>(null);
  const { hasSelection = false, target } = useStore(session.state);
  /** How often it was asked for since it was last closed. */
  const [finds, setFinds] = useState(0);
  // A menu holds the focus until it has closed.
  const chosen = useRef<() => void>(undefined);

  useLayoutEffect(() => (frame.current ? session.attach(frame.current, threadId) : undefined), [session, threadId]);
  useLayoutEffect(() => {
    session.hasEnded = exit !== null;
  }, [session, exit]);

  function send() {
    flushSync(() => appendParagraph(threadId, fenced(session.xterm.getSelection())));
    session.xterm.clearSelection();
    focusComposer();
    if (!(document.activeElement instanceof HTMLTextAreaElement)) return;
    focusAtEnd(document.activeElement);
    document.activeElement.scrollTop = document.activeElement.scrollHeight;
  }

  function paste() {
    session.xterm.focus();
    // WebKitGTK's `readText` finds nothing in what some X programs have copied.
    if (document.execCommand("paste")) return;
    attempt("Could not paste", async () => session.paste(await navigator.clipboard.readText()));
  }

  const find = () => setFinds(finds + 1);
  useHandler("terminal.find", find);
  useHandler("terminal.send", send, hasSelection);

  function closeFind() {
    setFinds(0);
    session.xterm.focus();
  }

  function afterMenu(event: Event) {
    event.preventDefault();
    if (document.activeElement === document.body) session.xterm.focus();
    chosen.current?.();
    chosen.current = undefined;
  }
  const later = (run: () => void) => () => {
    chosen.current = run;
  };
  const item = (Icon: LucideIcon, label: string, run: () => void, enabled = true) => (
    <Menu.Item className={menu.item} disabled={!enabled} onSelect={run}>
      <Icon />
      {label}
    </Menu.Item>
  );

  return (
    <>
      {tools &&
        createPortal(
          <>
            {hasSelection && (
              <Button small look="quiet" icon={MessageSquareQuote} title={SEND} onClick={send}>
                {SEND}
              </Button>
            )}
            <IconButton icon={Search} label="Find in the terminal" onClick={find} />
          </>,
          tools,
        )}
      {finds > 0 && <Find session={session} asked={finds} onClose={closeFind} />}
      <Menu.Root modal={false}>
        <Menu.Trigger asChild>
          <div ref={frame} className={styles.frame} />
        </Menu.Trigger>
        <Menu.Portal container={menuLayer}>
          <Menu.Content className={menu.menu} aria-label="Terminal" collisionPadding={8} onCloseAutoFocus={afterMenu}>
            {item(Copy, "Copy", () => session.copy(), hasSelection)}
            {item(ClipboardPaste, "Paste", later(paste), !exit)}
            {item(TextSelect, "Select all", () => session.xterm.selectAll())}
            <Menu.Separator className={menu.separator} />
            {item(MessageSquareQuote, SEND, later(send), hasSelection)}
            {item(Search, "Find", later(find))}
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      {target && (
        <p className={`${styles.target} one-line`} dir="ltr">
          {target}
        </p>
      )}
      <Status threadId={threadId} terminal={terminal} session={session} />
    </>
  );
}
