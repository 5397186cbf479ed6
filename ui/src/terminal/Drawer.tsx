import * as Tabs from "@radix-ui/react-tabs";
import { ChevronDown, CircleAlert, CircleCheck, Plus, SquareTerminal, Trash2 } from "lucide-react";
import { useEffect, useState } from "react";
import { nameOf, useIsConnected } from "../api/computers";
import type { Terminal, ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useHandler } from "../parts/actions/registry";
import { IconButton } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { Pane } from "../parts/panes/Pane";
import { PortLinks } from "../parts/ports/PortLinks";
import { Refusal } from "../parts/refusals/Refusal";
import { readTerminals, useLists } from "../parts/terminals/list";
import { hideDrawer, showTerminal, useAwaited, useDrawers, useTerminals } from "../parts/terminals/store";
import { newTerminal, toggleDrawer } from "./actions";
import { closeTerminal } from "./close";
import styles from "./Drawer.module.css";
import { Screen } from "./Screen";
import { useDrawerFocus } from "./useDrawerFocus";
import { useSession } from "./useSession";
import { describeExit, tabName } from "./words";

/** The terminals of the thread's folder. It closes with the last of them. */
export function Drawer({ thread }: { thread: ThreadSummary }) {
  const terminals = useTerminals(thread);
  const isOpen = useDrawers((drawers) => drawers[thread.id]?.open);
  const isAwaited = useAwaited((awaited) => Boolean(awaited[thread.id]));
  const isEmpty = useLists((lists) => lists[thread.id]?.terminals?.length === 0) && !isAwaited;
  useEffect(() => {
    if (isOpen && isEmpty) hideDrawer(thread.id);
  }, [isOpen, isEmpty, thread.id]);
  return isOpen && !isEmpty && <OpenDrawer thread={thread} terminals={terminals} isAwaited={isAwaited} />;
}

interface Props {
  thread: ThreadSummary;
  terminals: Terminal[];
  isAwaited: boolean;
}

function OpenDrawer({ thread, terminals, isAwaited }: Props) {
  const computer = computerOf(thread.id);
  const isConnected = useIsConnected(computer);
  const listError = useLists((lists) => lists[thread.id]?.error);
  const tab = useDrawers((drawers) => drawers[thread.id]?.tab);
  const shown = terminals.find(({ id }) => id === tab) ?? (isAwaited ? undefined : terminals.at(-1));
  const { session, error: loadError } = useSession(thread.id, shown);
  const { holder, watch } = useDrawerFocus(thread.id, isAwaited ? undefined : session);
  const [tools, setTools] = useState<HTMLElement | null>(null);

  const close = () => shown && closeTerminal(thread.id, shown.id);
  function step(by: number) {
    const index = terminals.findIndex(({ id }) => id === shown?.id);
    showTerminal(thread.id, terminals.at((index + by) % terminals.length)?.id, { focus: true });
  }
  useHandler("terminal.close", close, Boolean(shown));
  useHandler("terminal.next", () => step(1), terminals.length > 1);
  useHandler("terminal.previous", () => step(-1), terminals.length > 1);

  function placeholder() {
    if (loadError) return <Refusal error={loadError} />;
    if (!isConnected) return <p>The terminals show once {nameOf(computer)} is connected.</p>;
    if (listError) return <Refusal error={listError} onRetry={() => readTerminals(thread.id)} />;
    return !shown && <Waiting>Opening the terminal…</Waiting>;
  }

  return (
    <Pane
      as="section"
      name="terminals"
      handle={{ label: "Height of the terminals", edge: "top" }}
      className={styles.drawer}
      aria-label="Terminals"
      {...watch}
    >
      <Tabs.Root className={styles.inside} value={shown?.id ?? ""} onValueChange={(id) => showTerminal(thread.id, id)}>
        <div className={styles.bar}>
          <Tabs.List className={styles.tabs} aria-label="Terminals" hidden={terminals.length === 0}>
            {terminals.map((terminal) => (
              <Tab key={terminal.id} thread={thread} terminal={terminal} isShown={terminal === shown} />
            ))}
          </Tabs.List>
          <IconButton icon={Plus} label="New terminal" onClick={() => newTerminal(thread)} />
          <div className={styles.ports}>{shown && <PortLinks computer={computer} ports={shown.ports} />}</div>
          <div ref={setTools} className={styles.tools} />
          {shown && <IconButton icon={Trash2} label="Close the terminal" onClick={close} />}
          <IconButton icon={ChevronDown} label="Hide the terminals" onClick={() => toggleDrawer(thread)} />
        </div>
        {shown && (
          <Tabs.Content className={styles.panel} value={shown.id} tabIndex={-1}>
            {session && <Screen key={shown.id} threadId={thread.id} terminal={shown} session={session} tools={tools} />}
          </Tabs.Content>
        )}
        <div className={styles.placeholder} tabIndex={-1} {...holder}>
          {!session && placeholder()}
        </div>
      </Tabs.Root>
    </Pane>
  );
}

function Tab({ thread, terminal, isShown }: { thread: ThreadSummary; terminal: Terminal; isShown: boolean }) {
  const { id, exit, ports, command } = terminal;
  const Icon = !exit ? SquareTerminal : exit.code === 0 ? CircleCheck : CircleAlert;
  const close = () => closeTerminal(thread.id, id);
  return (
    <Tabs.Trigger
      ref={isShown ? bringIntoView : undefined}
      className={styles.tab}
      value={id}
      title={command ?? tabName(terminal)}
      data-failed={Boolean(exit) && exit?.code !== 0}
      // The arrow keys leave the focus among the tabs.
      onClick={() => showTerminal(thread.id, id, { focus: true })}
      onAuxClick={({ button }) => button === 1 && close()}
      onKeyDown={({ key, repeat }) => key === "Delete" && !repeat && close()}
    >
      <Icon />
      <bdi className="one-line">{tabName(terminal)}</bdi>
      {exit && <span className="unseen">, {describeExit(exit)}</span>}
      {!isShown && ports.length > 0 && <small>:{ports[0]}</small>}
    </Tabs.Trigger>
  );
}

function bringIntoView(tab: HTMLElement | null) {
  tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
