import type { DiffListParams } from "../api/generated";
import { useCall } from "../api/useCall";
import { PathList } from "../checkpoints/PathList";
import { Dialog } from "../overlays/Dialog";
import { type DialogProps, showDialog } from "../overlays/dialogs";
import { Refusal } from "../refusals/Refusal";
import { Counts } from "./Counts";

/** Shows what differs between two checkpoints, or one and the folder as it is, starting at the file `path`. */
export function showDiff(title: string, between: DiffListParams, path?: string) {
  showDialog((close) => <DiffDialog title={title} between={between} path={path} onClose={close} />);
}

function DiffDialog({
  title,
  between,
  path,
  onClose,
}: DialogProps & { title: string; between: DiffListParams; path?: string }) {
  const { result, error } = useCall("diff/list", between);
  return (
    <Dialog title={title} subtitle={path} size="wide" closeLabel="Close" onClose={onClose}>
      {error && <Refusal error={error} />}
      {result && (
        <PathList
          rows={result.files.map(({ path, added, removed }) => ({
            path,
            detail: <Counts changes={{ added, removed }} />,
          }))}
        />
      )}
    </Dialog>
  );
}
