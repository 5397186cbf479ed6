import type { ReactNode } from "react";
import { useIsConnected } from "../api/computers";
import type { ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { isBeingSent, takeBack, useOutbox } from "../parts/drafts/outbox";
import { type Fate, forgetReturned, type Outgoing, type Returned, useReturned } from "../parts/drafts/returned";
import { count } from "../parts/lib/format";
import { useElapsed } from "../parts/lib/useElapsed";
import styles from "./Composer.module.css";

/** Most prompts are answered for sooner, and need no word. */
const SLOW_MS = 700;
const SHOWN_CHARS = 300;

const FATES: Record<Fate, string | undefined> = {
  unsent: undefined,
  unasked: "This was put back, but may have arrived. Respool asks the host before it sends anything more here.",
  takenOut: "This had arrived after all, so it was taken out of the composer.",
  arrived: "This had arrived after all. Your draft had changed since, so it was left alone.",
  notArrived: "This had not arrived, so it has not run.",
  unknown: "The host could not tell whether this had arrived. Look at the turns before you send it again.",
};

/** The prompts that the host has not answered for, and what became of those that were put back. */
export function Outbox({ threadId }: { threadId: ThreadId }) {
  const { prompts } = useOutbox();
  const returned = useReturned().prompts;
  const isHere = (prompt: Outgoing) => prompt.threadId === threadId;
  return (
    <>
      {returned.filter(isHere).map((prompt) => (
        <PutBack key={prompt.promptId} prompt={prompt} />
      ))}
      {prompts.filter(isHere).map((prompt) => (
        <Unanswered key={prompt.promptId} prompt={prompt} />
      ))}
    </>
  );
}

function PutBack({ prompt }: { prompt: Returned }) {
  const state = FATES[prompt.fate];
  const dismiss = prompt.fate !== "unasked" && (
    <Button small look="quiet" onClick={() => forgetReturned((each) => each === prompt)}>
      Dismiss
    </Button>
  );
  return state && <PromptNotice prompt={prompt} state={state} action={dismiss} />;
}

function Unanswered({ prompt }: { prompt: Outgoing }) {
  const connected = useIsConnected(computerOf(prompt.threadId));
  if (!useElapsed(SLOW_MS) && connected) return null;
  const state = !isBeingSent(prompt)
    ? "This was on its way when the window closed. If it never arrived, it returns to the composer."
    : connected
      ? "Sending…"
      : "Still being sent. It goes again once the link is back, and runs only once.";
  const stop = !connected && (
    <Button
      small
      title="It may have arrived already. If so, it leaves the composer again once the link is back"
      onClick={() => takeBack(prompt)}
    >
      Put back in the composer
    </Button>
  );
  return <PromptNotice prompt={prompt} state={state} action={stop} />;
}

function PromptNotice({ prompt, state, action }: { prompt: Outgoing; state: string; action: ReactNode }) {
  return (
    <Callout tone="info" actions={action}>
      <p role="status">{state}</p>
      <p className={`${styles.outgoing} one-line`} dir="auto">
        {prompt.text.slice(0, SHOWN_CHARS) || count(prompt.images?.length ?? 0, "image")}
      </p>
    </Callout>
  );
}
