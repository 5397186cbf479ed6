import { type ReactNode, useState } from "react";
import { answerSsh } from "../api/backend";
import type { Computer } from "../api/generated-link";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Field } from "../parts/components/Fields";
import { spellOutInvisible } from "../parts/lib/invisible";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./computers.module.css";

interface Asking {
  view: ReactNode;
  /** For a secret, the dialog's confirming button. */
  confirm?: { label: string; run: () => void; busy: boolean };
}

/** What ssh asks, for a dialog to show. A secret is held only until it is sent, or the question goes. */
export function useSshQuestion(computer: Computer | undefined): Asking | undefined {
  const question = computer?.question;
  const [typed, setTyped] = useState<{ question: number; text: string }>();
  const { run, busy, error } = useAction();
  if (typed && typed.question !== question?.id) setTyped(undefined);
  if (!computer || !question) return undefined;

  const answer = (text: string | null) => run(() => answerSsh(computer.id, question.id, text));
  const view = (
    <section className={styles.question} aria-label="ssh asks">
      <h3>{question.kind === "notice" ? "ssh says" : "ssh asks"}</h3>
      <pre role="status">{spellOutInvisible(question.text.replaceAll("\r\n", "\n").trim())}</pre>
      {question.kind === "secret" && (
        <Field
          key={question.id}
          ref={takeFocus}
          label="Your answer"
          help="It goes to ssh, and is not stored."
          type="password"
          autoComplete="off"
          data-initial-focus
          value={typed?.text ?? ""}
          onChange={(event) => setTyped({ question: question.id, text: event.target.value })}
        />
      )}
      {/* Neither is the confirming button: a second Enter must not accept a key that has not been read. */}
      {question.kind === "yesOrNo" && (
        <div className={styles.buttons}>
          {/* The second half of a double click could land on the next question, such as after a jump host. */}
          <Button look="primary" onClick={({ detail }) => detail > 1 || answer("yes")}>
            Yes
          </Button>
          <Button onClick={() => answer(null)}>No</Button>
        </div>
      )}
      {error && <Refusal error={error} />}
    </section>
  );
  const confirm = { label: "Send the answer", run: () => answer(typed?.text ?? ""), busy };
  return { view, confirm: question.kind === "secret" ? confirm : undefined };
}

function takeFocus(field: HTMLInputElement | null) {
  field?.focus();
}
