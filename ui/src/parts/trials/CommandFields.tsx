import { type KeyboardEvent, type ReactNode, useId } from "react";
import type { Project, ThreadSummary } from "../../api/generated";
import { useCall } from "../../api/useCall";
import { Button } from "../components/Button";
import { Field } from "../components/Fields";
import fields from "../components/Fields.module.css";
import { isSendKey } from "../lib/keys";
import styles from "./trials.module.css";
import { useTrialCommand } from "./useTrialCommand";

const MOST_ROWS = 6;

interface Props {
  thread: ThreadSummary;
  /** Of the command's field. */
  label: string;
  /** Called for Enter in either field. The caller has what to run from `useTrialCommand`. */
  onRun: () => void;
  /** A button, after the fields. */
  children?: ReactNode;
}

/** A command to try on a copy of the thread's files, and its time limit. */
export function CommandFields({ thread, label, onRun, children }: Props) {
  const { command, minutes, change, hasLimit } = useTrialCommand(thread);
  const { result: project } = useCall("project/read", { threadId: thread.id });
  const test = project && testCommandOf(project);
  const id = useId();

  function onKeyDown(event: KeyboardEvent) {
    if (!isSendKey(event)) return;
    event.preventDefault();
    if (!event.repeat) onRun();
  }

  function take(suggested: string) {
    change({ command: suggested });
    document.getElementById(id)?.focus();
  }

  return (
    <div>
      <div className={styles.fields}>
        <div className={styles.command}>
          <label className={fields.label} htmlFor={id}>
            {label}
          </label>
          {/* An input would drop the line ends of a script. */}
          <textarea
            id={id}
            rows={Math.min(command.split("\n").length, MOST_ROWS)}
            aria-describedby={`${id}-help`}
            spellCheck={false}
            data-initial-focus
            value={command}
            onChange={(event) => change({ command: event.target.value })}
            onKeyDown={onKeyDown}
          />
        </div>
        <div className={styles.limit}>
          <Field
            label="Time limit"
            after="min"
            inputMode="decimal"
            aria-invalid={!hasLimit}
            value={minutes}
            onChange={(event) => change({ minutes: event.target.value })}
            onKeyDown={onKeyDown}
          />
        </div>
        {children}
      </div>
      {!hasLimit && (
        <p className={styles.problem} role="alert">
          The time limit is a number of minutes, above 0 and up to 1,440.
        </p>
      )}
      {test && test !== command.trim() && (
        <p className={styles.suggestion}>
          <Button small look="link" onClick={() => take(test)}>
            Use the project’s test command
          </Button>
          <code className="one-line">{test}</code>
        </p>
      )}
      <p id={`${id}-help`} className={fields.help}>
        It runs in a scratch copy that has the ignored files too, such as dependencies. It can still reach outside that
        copy, for example to a database. A run that meets the time limit counts as failing.
      </p>
    </div>
  );
}

/** That of respool.toml, or else that of the respool.toml which the lockfiles suggest. */
function testCommandOf({ run, suggested }: Project): string | undefined {
  return run.find(({ name }) => /^tests?$/i.test(name))?.command ?? /^test = "([^"\\]+)"$/m.exec(suggested)?.[1];
}
