import { CornerUpRight, Pencil, Play, X } from "lucide-react";
import { useState } from "react";
import type { QueuedPrompt, Thread } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useHandler } from "../parts/actions/registry";
import { AGENTS } from "../parts/agents/kinds";
import { useAgent } from "../parts/agents/store";
import { Button, IconButton } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { Needs } from "../parts/computers/Needs";
import { useWaiting } from "../parts/drafts/waiting";
import { StoredImages } from "../parts/images/StoredImages";
import { count } from "../parts/lib/format";
import { attempt } from "../parts/refusals/attempt";
import { type Edit, setEdit, useEdits } from "./edits";
import { type Group, groupsOf } from "./groups";
import { describeMessage } from "./message";
import { PromptEditor } from "./PromptEditor";
import styles from "./Queue.module.css";
import { removeQueued } from "./remove";
import { resume, unpause, useHeldUnder } from "./resume";
import { steer, useIsSteering } from "./steering";

/** A report can be a megabyte long. */
const SHOWN_CHARS = 1000;

export function Queue({ thread }: { thread: Thread }) {
  const edits = useEdits(thread);
  const editing = thread.queue.some(({ turnId }) => edits[turnId]);
  const groups = groupsOf(thread, editing);
  const isHeld = groups.some(({ waitsFor }) => waitsFor === "resume" || (editing && waitsFor === "edit"));
  const heldUnder = useHeldUnder(thread.id);
  useHandler("queue.resume", () => resume(thread.id), isHeld || heldUnder.length > 0);
  if (groups.length === 0) return null;

  // One list, so that an editor keeps its focus and its caret when its prompt moves to another group.
  return (
    <section className={styles.queue} aria-label="Queued prompts">
      <ol className={styles.prompts} data-script={AGENTS[thread.agent].runsScripts}>
        {groups.flatMap((group) =>
          group.prompts.map((prompt, index) => (
            <li key={prompt.turnId}>
              {index === 0 && <Heading thread={thread} group={group} editing={editing} />}
              <div className={styles.row}>
                <Queued thread={thread} prompt={prompt} edit={edits[prompt.turnId]} />
              </div>
            </li>
          )),
        )}
      </ol>
    </section>
  );
}

function Heading({
  thread,
  group: { waitsFor, prompts },
  editing,
}: {
  thread: Thread;
  group: Group;
  editing: boolean;
}) {
  const rewindWaits = useWaiting((all) => all[thread.id] !== undefined);
  const reports = prompts.filter(({ startedBy }) => startedBy === "report").length;
  const others = prompts.length - reports;
  const what = [others > 0 && count(others, "prompt"), reports > 0 && count(reports, "report")]
    .filter(Boolean)
    .join(" and ");
  switch (waitsFor) {
    case "resume":
      return (
        <header>
          {what} held until you resume{!rewindWaits && !thread.setup && ". What you send now runs first"}
          <Button small icon={Play} onClick={() => resume(thread.id)}>
            Resume
          </Button>
        </header>
      );
    case "setup":
      return <header>{what} waiting until the worktree is set up</header>;
    case "edit":
      return (
        <header>
          {what}{" "}
          {editing ? "cannot run until you save or cancel your edit" : "waiting for an edit that was not finished"}
          {!editing && (
            <Button small icon={Play} onClick={() => unpause(thread.id, prompts[0].turnId)}>
              Go on without it
            </Button>
          )}
        </header>
      );
    default:
      return (
        <header>
          {what}{" "}
          {thread.status === "queued" ? "waiting for a slot: other sub-threads have them all" : "queued to run next"}
        </header>
      );
  }
}

function Queued({ thread, prompt, edit }: { thread: Thread; prompt: QueuedPrompt; edit?: Edit }) {
  const { turnId, text, images } = prompt;
  // An editor that comes back with its thread must not take the focus from the composer.
  const [opened, setOpened] = useState(false);
  const message = describeMessage(text, prompt);
  const canSteer = useAgent(thread)?.canSteer && thread.working && thread.status !== "queued" && !message;
  const steering = useIsSteering(thread, turnId);
  if (edit) return <PromptEditor threadId={thread.id} prompt={prompt} edit={edit} takesFocus={opened} />;

  const shown = (message ? message.body || (message.ending ?? "") : text).slice(0, SHOWN_CHARS);
  function open() {
    setOpened(true);
    setEdit(thread.id, turnId, { text, original: text });
  }
  const remove = () => attempt("Could not remove the prompt", () => removeQueued(thread.id, prompt));
  return (
    <>
      <StoredImages computer={computerOf(thread.id)} ids={images} small />
      {message && (
        <span className={styles.sender}>
          <message.icon />
          <span className="one-line">
            {message.kind} <bdi>{message.sender}</bdi>
          </span>
        </span>
      )}
      <span className={`${styles.text} one-line`} title={shown} dir="auto">
        {shown}
      </span>
      {steering ? (
        <Waiting>Steering in…</Waiting>
      ) : (
        <div className={styles.actions}>
          {canSteer && (
            <Needs computer={computerOf(thread.id)} call="queue/steer">
              <Button
                small
                look="quiet"
                icon={CornerUpRight}
                title="Give it to the agent now, as part of the running turn"
                onClick={() => attempt("Could not steer the prompt in", () => steer(thread, turnId))}
              >
                Steer in
              </Button>
            </Needs>
          )}
          {!message && (
            <Needs computer={computerOf(thread.id)} call="queue/edit">
              <IconButton icon={Pencil} label="Edit the queued prompt" onClick={open} />
            </Needs>
          )}
          <IconButton icon={X} label="Remove from the queue" onClick={remove} />
        </div>
      )}
    </>
  );
}
