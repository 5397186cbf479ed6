// What git or ssh asks. It comes at any moment, so only the user's own click opens the field for the answer.

import { useState } from "react";
import { call } from "../api/calls";
import type { GitQuestion, StepKind, ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Field } from "../parts/components/Fields";
import { spellOutInvisible } from "../parts/lib/invisible";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { withComputer } from "../parts/threads/place";
import { useSummary } from "../parts/threads/store";
import styles from "./ship.module.css";
import { cancelStep, useSteps } from "./steps";
import { STEPS } from "./words";

interface Asked {
  threadId: ThreadId;
  question: GitQuestion;
}

/** Those of every thread. */
export function Questions({ inView }: { inView: ThreadId }) {
  return Object.entries(useSteps()).map(
    ([id, step]) =>
      step?.question && (
        <Notice key={id} threadId={id} question={step.question} kind={step.kind} here={id === inView} />
      ),
  );
}

function Notice({ threadId, question, kind, here }: Asked & { kind: StepKind; here: boolean }) {
  const place = withComputer(`“${useSummary(threadId)?.title ?? "another thread"}”`, computerOf(threadId));
  const doing = here ? STEPS[kind] : `${STEPS[kind]} in ${place}`;
  const open = () =>
    showDialog((close) => <QuestionDialog threadId={threadId} question={question} doing={doing} onClose={close} />);
  const actions = (
    <>
      {question.kind !== "notice" && (
        <Button small look="primary" onClick={open}>
          Answer
        </Button>
      )}
      <Button small onClick={() => cancelStep(threadId)}>
        Cancel
      </Button>
    </>
  );
  return (
    <Callout tone="warning" urgent actions={actions}>
      <b>{doing} waits for you.</b> <bdi>{spellOutInvisible(question.text)}</bdi>
    </Callout>
  );
}

function QuestionDialog({ threadId, question, doing, onClose }: Asked & DialogProps & { doing: string }) {
  const [typed, setTyped] = useState("");
  const { run, busy, error } = useAction();
  const isAsked = useSteps((all) => all[threadId]?.question?.id === question.id);
  // A question that goes by itself leaves the dialog open, or the rest of a passphrase would land in the composer.
  const answer = (answer: string) =>
    run(() => call("git/answer", { threadId, questionId: question.id, answer }).then(onClose));
  const isTyped = question.kind !== "yesOrNo";
  return (
    <Dialog
      title="Git asks"
      subtitle={doing}
      closeLabel={isAsked ? "Not now" : "Close"}
      confirm={isTyped ? { label: "Send the answer", run: () => answer(typed), busy, disabled: !isAsked } : undefined}
      onClose={onClose}
    >
      <pre className={styles.asked} tabIndex={-1} data-initial-focus={isTyped ? undefined : true}>
        {spellOutInvisible(question.text)}
      </pre>
      {isTyped && (
        <Field
          label="Your answer"
          help="It goes to git, and Respool does not store it."
          type={question.kind === "secret" ? "password" : "text"}
          autoComplete="off"
          data-initial-focus
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      {/* Neither has the focus: a second Enter must not accept a key that has not been read. */}
      {!isTyped && isAsked && (
        <div className={styles.buttons}>
          <Button look="primary" onClick={({ detail }) => detail > 1 || answer("yes")}>
            Yes
          </Button>
          <Button onClick={() => answer("no")}>No</Button>
        </div>
      )}
      {!isAsked && !busy && <Callout tone="info">This can no longer be answered.</Callout>}
      {error && <Refusal error={error} />}
    </Dialog>
  );
}
