import { useEffect } from "react";
import { call } from "../api/calls";
import type { PendingSetup, ThreadSummary } from "../api/generated";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { WithCode } from "../parts/components/WithCode";
import { keep, keptAt, useKept } from "../parts/drafts/kept";
import { focusComposer } from "../parts/lib/focus";
import { sentence } from "../parts/lib/sentence";
import { useElapsed } from "../parts/lib/useElapsed";
import { spendEnter } from "../parts/overlays/heldEnter";
import { attempt } from "../parts/refusals/attempt";
import { Refusal } from "../parts/refusals/Refusal";
import { showTerminal, useDrawers, useTerminals } from "../parts/terminals/store";
import { CommandText } from "./CommandText";
import { runSetup, startSetup } from "./commands";
import { showProjectEditor } from "./ProjectEditor";
import { useProject } from "./useProject";
import { useStop } from "./useStop";

/** Longer than the gap in a double click, and shorter than it takes to read a command. */
const UNREAD_MS = 600;
/** More would not all be in view in the notice of a small window. */
const MOST_SHOWN = { lines: 2, characters: 100 };

interface Props {
  thread: ThreadSummary;
  setup: PendingSetup;
  /** What waits, to begin a sentence. */
  prompt: string;
}

/** What stands between a new worktree and its first turn. */
export function SetupNotice({ thread, hasTurns }: { thread: ThreadSummary; hasTurns: boolean }) {
  const { setup } = thread;
  const State = setup && { asks: Asks, running: Running, failed: Failed }[setup.state];
  return (
    <>
      <Notes thread={thread} />
      {State && <State thread={thread} setup={setup} prompt={hasTurns ? "Your next prompt" : "Your first prompt"} />}
    </>
  );
}

function Asks({ thread, setup, prompt }: Props) {
  const { result: project, reload } = useProject(thread);
  const { run, busy, error } = useAction();
  // The file may have changed since the worktree was made.
  const command = project?.setup?.command ?? setup.command ?? "";
  const isLong = command.length > MOST_SHOWN.characters || command.split("\n").length > MOST_SHOWN.lines;
  const approve = () => run(() => startSetup(thread, command).then(moveOn).finally(reload));
  const actions = (
    <>
      {isLong ? (
        <Button small look="primary" onClick={() => runSetup(thread)}>
          Read it and run…
        </Button>
      ) : (
        <ApproveButton key={command} busy={busy} onApprove={approve} />
      )}
      <Skip thread={thread} label="Skip" />
    </>
  );
  return (
    <>
      <Callout tone="warning" urgent stacked actions={actions}>
        <p>
          <b>Set up this worktree?</b> {prompt} waits until you run or skip {isLong ? "the" : "this"} setup of
          respool.toml.
        </p>
        {!isLong && <CommandText command={command} doubt={setup.asksEachTime} />}
      </Callout>
      {error && <Refusal error={error} />}
    </>
  );
}

/** Deaf at first, since it appears, and its command can change, under a pointer that was about to click. */
function ApproveButton({ busy, onApprove }: { busy: boolean; onApprove: () => void }) {
  const isRead = useElapsed(UNREAD_MS);
  return (
    <Button small look="primary" busy={busy} disabled={!isRead} onClick={onApprove}>
      Run
    </Button>
  );
}

function Running({ thread, setup: { terminalId }, prompt }: Props) {
  const stopper = useStop(thread.id);
  const stop = terminalId && stopper(terminalId);
  useEffect(() => {
    // Once, so that a drawer that the user has closed stays so.
    const key = `${thread.id} setup shown`;
    if (!terminalId || keptAt(key) === terminalId) return;
    keep(key, terminalId);
    showTerminal(thread.id, terminalId);
  }, [thread.id, terminalId]);
  const actions = (
    <>
      {stop && (
        <Button small aria-label={`${stop.label} the setup`} onClick={stop.run}>
          {stop.label}
        </Button>
      )}
      <Skip thread={thread} label="Skip" title="Lets the prompts run now. The setup goes on in its terminal." />
    </>
  );
  return (
    <Callout tone="info" actions={actions}>
      <b>Setting up the worktree…</b> {prompt} waits for it.
    </Callout>
  );
}

function Failed({ thread, setup: { problem, terminalId }, prompt }: Props) {
  const terminal = useTerminals(thread).find(({ id }) => id === terminalId);
  const drawer = useDrawers((drawers) => drawers[thread.id]);
  const isShown = drawer?.open && drawer.tab === terminalId;
  const actions = (
    <>
      {terminal && !isShown && (
        <Button small onClick={() => showTerminal(thread.id, terminal.id)}>
          Show output
        </Button>
      )}
      <Button small onClick={() => runSetup(thread)}>
        Run again
      </Button>
      <Button small onClick={() => showProjectEditor(thread)}>
        Edit respool.toml
      </Button>
      <Skip thread={thread} label="Go on without" />
    </>
  );
  return (
    <Callout tone="error" urgent stacked actions={actions}>
      <p>
        <b>The worktree is not set up.</b> {problem && <WithCode text={sentence(problem)} />} {prompt} waits.
      </p>
    </Callout>
  );
}

function Skip({ thread, label, title }: { thread: ThreadSummary; label: string; title?: string }) {
  const skip = () => call("worktree/skipSetup", { threadId: thread.id }).then(moveOn);
  return (
    <Button small title={title} onClick={() => attempt("Could not skip the setup", skip)}>
      {label}
    </Button>
  );
}

function Notes({ thread }: { thread: ThreadSummary }) {
  const [dismissed, setDismissed] = useKept(`${thread.id} worktree notes`, false);
  const notes = thread.worktree?.notes ?? [];
  if (dismissed || notes.length === 0) return null;
  function dismiss() {
    setDismissed(true);
    moveOn();
  }
  return (
    <Callout
      tone="warning"
      stacked={notes.length > 1}
      actions={
        <Button small onClick={dismiss}>
          Dismiss
        </Button>
      }
    >
      {notes.map((note) => (
        <p key={note}>
          <WithCode text={sentence(note)} />
        </p>
      ))}
    </Callout>
  );
}

/** The button is about to go. The Enter that pressed it must not go on to send the draft. */
function moveOn() {
  spendEnter();
  focusComposer();
}
