import { CornerUpRight, Pencil, Play, X } from "lucide-react";
import { useState } from "react";
import { call } from "../api/calls";
import type { QueuedPrompt, Thread } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useHandler } from "../parts/actions/registry";
import { AGENTS } from "../parts/agents/kinds";
import { useAgent } from "../parts/agents/store";
import { Button, IconButton } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { Needs } from "../parts/computers/Needs";
import { StoredImages } from "../parts/images/StoredImages";
import { count } from "../parts/lib/format";
import { attempt } from "../parts/refusals/attempt";
import { describeMessage } from "./message";
import { PromptEditor } from "./PromptEditor";
import styles from "./Queue.module.css";
import { steer, useIsSteering } from "./steering";

/** A report can be a megabyte long. */
const SHOWN_CHARS = 1000;

export function Queue({ thread }: { thread: Thread }) {
  const { id: threadId, agent, queue, working } = thread;
  const resume = () => attempt("Could not resume", () => call("queue/resume", { threadId }));
  useHandler("queue.resume", resume, queue.length > 0 && !working);
  if (queue.length === 0) return null;
  const reports = queue.filter(({ startedBy }) => startedBy === "report").length;
  const others = queue.length - reports;
  const prompts = [others > 0 && count(others, "prompt"), reports > 0 && count(reports, "report")]
    .filter(Boolean)
    .join(" and ");
  const state = thread.status === "queued" ? "waiting for a slot: other sub-threads have them all" : "queued";

  return (
    <section className={styles.queue} aria-label="Queued prompts">
      <header>
        {working ? `${prompts} ${state}` : `${prompts} held until you resume or send another`}
        {!working && (
          <Button small icon={Play} onClick={resume}>
            Resume
          </Button>
        )}
      </header>
      <ol className={styles.prompts} data-script={AGENTS[agent].runsScripts}>
        {queue.map((prompt) => (
          <li key={prompt.turnId}>
            <Queued thread={thread} prompt={prompt} />
          </li>
        ))}
      </ol>
    </section>
  );
}

function Queued({ thread, prompt }: { thread: Thread; prompt: QueuedPrompt }) {
  const { turnId, text, images } = prompt;
  const [editing, setEditing] = useState(false);
  const message = describeMessage(text, prompt);
  const canSteer = useAgent(thread)?.canSteer && thread.working && thread.status !== "queued" && !message;
  const steering = useIsSteering(thread, turnId);
  if (editing) return <PromptEditor threadId={thread.id} prompt={prompt} onClose={() => setEditing(false)} />;

  const shown = (message ? message.body || (message.ending ?? "") : text).slice(0, SHOWN_CHARS);
  const remove = () =>
    attempt("Could not remove the prompt", () => call("queue/remove", { threadId: thread.id, turnId }));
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
              <IconButton icon={Pencil} label="Edit the queued prompt" onClick={() => setEditing(true)} />
            </Needs>
          )}
          <IconButton icon={X} label="Remove from the queue" onClick={remove} />
        </div>
      )}
    </>
  );
}
