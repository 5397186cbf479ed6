import { type ComponentProps, useCallback } from "react";
import type { ComputerId } from "../../api/backend";
import { call, type Params } from "../../api/calls";
import type { DiffList } from "../../api/generated";
import { useCall } from "../../api/useCall";
import { baseOf } from "../checkpoints/loneFile";
import { Waiting } from "../components/Spinner";
import { Dialog } from "../overlays/Dialog";
import { type DialogProps, showDialog } from "../overlays/dialogs";
import { Refusal } from "../refusals/Refusal";
import { Counts, countChanges } from "./Counts";
import styles from "./DiffDialog.module.css";
import { DiffView } from "./DiffView";

/** Shows what differs between two checkpoints, or one and the folder as it is, starting at the file `path`. */
export function showDiff(title: string, between: Params<"diff/list">, path?: string) {
  showDialog((close) => <DiffDialog title={title} between={between} path={path} onClose={close} />);
}

/** Shows files that the caller has listed already. */
export function showFiles(title: string, diff: ComponentProps<typeof DiffView>) {
  showDialog((close) => (
    <Dialog title={title} size="full" closeLabel="Close" onClose={close}>
      <div className={styles.box}>
        <DiffView {...diff} takesFocus />
      </div>
    </Dialog>
  ));
}

function DiffDialog({
  title,
  between,
  path,
  onClose,
}: DialogProps & { title: string; between: Params<"diff/list">; path?: string }) {
  const { result, error, reload } = useCall("diff/list", between);
  const summary = result && result.files.length > 0 && (
    <p className={styles.summary}>
      <Counts changes={countChanges(result.files)} />
      <span>
        <kbd>n</kbd> <kbd>p</kbd> next and previous change
      </span>
      {result.files.length > 1 && (
        <span>
          <kbd>]</kbd> <kbd>[</kbd> next and previous file
        </span>
      )}
    </p>
  );
  return (
    <Dialog title={title} size="full" closeLabel="Close" aside={summary} onClose={onClose}>
      {error && <Refusal error={error} onRetry={reload} />}
      {!result && !error && <Waiting>Comparing…</Waiting>}
      {result && <ListedDiff computer={between.computer} list={result} path={path} takesFocus />}
    </Dialog>
  );
}

interface ListedProps {
  computer: ComputerId;
  list: DiffList;
  path?: string;
  takesFocus?: boolean;
}

/** What `diff/list` gave, in a box that fills the rest of a flex column. */
export function ListedDiff({ computer, list: { span, files }, path, takesFocus }: ListedProps) {
  const load = useCallback((path: string) => call("diff/file", { computer, span, path }), [computer, span]);
  if (files.length === 0) return <p>No file differs.</p>;
  return (
    <div className={styles.box}>
      <DiffView
        files={files}
        load={load}
        computer={computer}
        folder={baseOf({ computer, folder: span.folder })}
        firstPath={path}
        takesFocus={takesFocus}
      />
    </div>
  );
}
