import { CornerUpRight, Pencil, Play, X } from "lucide-react";
import { useState } from "react";
import { AGENTS } from "../agents/looks";
import { useAgent } from "../agents/store";
import { call } from "../api/backend";
import type { QueuedPrompt, Thread } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { Waiting } from "../components/Spinner";
import { StoredImages } from "../images/StoredImages";
import { count } from "../lib/format";
import { attempt } from "../refusals/attempt";
import { PromptEditor } from "./PromptEditor";
import styles from "./Queue.module.css";
import { steer, useIsSteering } from "./steering";

export function Queue({ thread }: { thread: Thread }) {
  const { id: threadId, agent, queue, working } = thread;
  if (queue.length === 0) return null;
  const prompts = count(queue.length, "prompt");
  const resume = () => attempt("Could not resume", () => call("queue/resume", { threadId }));

  return (
    <section className={styles.queue} aria-label="Queued prompts">
      <header>
        {working ? `${prompts} queued` : `${prompts} held until you resume or send another`}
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
  const canSteer = useAgent(thread.agent)?.canSteer && thread.working;
  const steering = useIsSteering(thread, turnId);
  if (editing) return <PromptEditor threadId={thread.id} prompt={prompt} onClose={() => setEditing(false)} />;

  const remove = () =>
    attempt("Could not remove the prompt", () => call("queue/remove", { threadId: thread.id, turnId }));
  return (
    <>
      <StoredImages ids={images} small />
      <span className={`${styles.text} one-line`} title={text} dir="auto">
        {text}
      </span>
      {steering ? (
        <Waiting>Steering in…</Waiting>
      ) : (
        <div className={styles.actions}>
          {canSteer && (
            <Button
              small
              look="quiet"
              icon={CornerUpRight}
              title="Give it to the agent now, as part of the running turn"
              onClick={() => attempt("Could not steer the prompt in", () => steer(thread, turnId))}
            >
              Steer in
            </Button>
          )}
          <IconButton icon={Pencil} label="Edit the queued prompt" onClick={() => setEditing(true)} />
          <IconButton icon={X} label="Remove from the queue" onClick={remove} />
        </div>
      )}
    </>
  );
}
