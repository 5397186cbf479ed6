import { call } from "../api/calls";
import type { ThreadSummary } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useAction } from "../api/useAction";
import { Button } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Waiting } from "../parts/components/Spinner";
import { useKept } from "../parts/drafts/kept";
import { sentence } from "../parts/lib/sentence";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { Refusal } from "../parts/refusals/Refusal";
import { withComputer } from "../parts/threads/place";
import styles from "./project.module.css";
import { projectSaved, useProject } from "./useProject";

interface Edit {
  text: string;
  /** The file that it was made from. */
  was: string | null;
}

export function showProjectEditor(thread: ThreadSummary) {
  showDialog((close) => <ProjectEditor thread={thread} onClose={close} />);
}

function ProjectEditor({ thread, onClose }: DialogProps & { thread: ThreadSummary }) {
  const reading = useProject(thread);
  const project = reading.latest;
  const [kept, keep, forget] = useKept<Edit | null>(`${thread.id} respool.toml`, null);
  const { run, busy, error, clearError } = useAction();

  const start = project && (project.text ?? project.suggested);
  const isEdited = kept !== null && kept.text !== start;
  const edit = isEdited ? kept : project && { text: start ?? "", was: project.text };
  const isOvertaken = project && edit && edit.was !== project.text;

  async function save() {
    if (!edit) return;
    try {
      await call("project/write", { threadId: thread.id, text: edit.text, was: edit.was ?? undefined });
    } finally {
      // A refusal may be for a change that has not been heard of.
      projectSaved();
    }
    forget();
    onClose();
  }

  function discard() {
    forget();
    clearError();
  }

  function keepMine() {
    if (edit && project) keep({ ...edit, was: project.text });
    clearError();
  }

  return (
    <Dialog
      title={project?.text === null && !project.problem ? "Add commands to run" : "Edit respool.toml"}
      subtitle={project && withComputer(project.path, computerOf(thread.id))}
      size="wide"
      steady
      locked={busy}
      closeLabel="Close"
      aside={
        isEdited && (
          <Button look="quiet" disabled={busy} onClick={discard}>
            Discard my changes
          </Button>
        )
      }
      confirm={{ label: "Save", run: () => run(save), busy, disabled: !project || isOvertaken }}
      onClose={onClose}
    >
      {edit ? (
        <NumberedText text={edit.text} readOnly={busy} onChange={(text) => keep({ ...edit, text })} />
      ) : (
        !reading.error && <Waiting>Reading the file…</Waiting>
      )}
      {reading.error && <Refusal error={reading.error} onRetry={reading.reload} />}
      {isOvertaken ? (
        <Callout
          tone="warning"
          urgent
          stacked
          actions={
            <Button small onClick={keepMine}>
              Go on with my text
            </Button>
          }
        >
          <p>
            {project.text === null
              ? "The file has gone since you began."
              : "The file has changed since you began. Saving would replace this:"}
          </p>
          {project.text !== null && <pre className={styles.file}>{project.text}</pre>}
        </Callout>
      ) : error ? (
        <Refusal error={error} />
      ) : (
        project?.problem && <Callout tone="warning">{sentence(project.problem)}</Callout>
      )}
      {project && (
        <p className={styles.help}>
          {project.problem
            ? "Since the file is broken, saving approves none of its commands."
            : "Commands that you add or change here count as approved."}{" "}
          Commit the file, so that new worktrees have it.
        </p>
      )}
    </Dialog>
  );
}

/** Numbered, since a refusal names a line. */
function NumberedText({
  text,
  readOnly,
  onChange,
}: {
  text: string;
  readOnly: boolean;
  onChange: (text: string) => void;
}) {
  const lines = text.split("\n");
  return (
    <div className={styles.editor}>
      <div>
        <pre aria-hidden>{lines.map((_, index) => index + 1).join("\n")}</pre>
        <textarea
          ref={focus}
          aria-label="respool.toml"
          data-initial-focus
          rows={lines.length + 1}
          wrap="off"
          spellCheck={false}
          readOnly={readOnly}
          value={text}
          onChange={({ target }) => onChange(target.value)}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
            const save = currentTarget.form?.querySelector<HTMLElement>("[type=submit]");
            if (key === "Enter" && (ctrlKey || metaKey)) save?.click();
          }}
        />
      </div>
    </div>
  );
}

/** The text arrives after the dialog has opened. */
function focus(field: HTMLElement | null) {
  field?.focus();
}
