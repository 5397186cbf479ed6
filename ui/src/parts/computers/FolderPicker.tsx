import { CornerLeftUp, Folder } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { type ComputerId, pickFolder } from "../../api/backend";
import { call, type Result } from "../../api/calls";
import { LOCAL, nameOf } from "../../api/computers";
import { useAction } from "../../api/useAction";
import { useCall } from "../../api/useCall";
import { Field } from "../components/Fields";
import { Waiting } from "../components/Spinner";
import { Dialog } from "../overlays/Dialog";
import { type DialogProps, showDialog } from "../overlays/dialogs";
import { Refusal } from "../refusals/Refusal";
import styles from "./computers.module.css";

/** More would be slow to draw, and nobody reads that far. */
const MOST_SHOWN = 300;

/** Asks for a folder of that computer, beginning in `start`. Null if the user cancels. */
export function chooseFolder(computer: ComputerId, start?: string): Promise<string | null> {
  if (computer === LOCAL) return pickFolder();
  return new Promise((resolve) => {
    showDialog((close) => {
      const finish = (folder: string | null) => {
        close();
        resolve(folder);
      };
      return <FolderPicker computer={computer} start={start || "~"} onChoose={finish} onClose={() => finish(null)} />;
    });
  });
}

interface Props extends DialogProps {
  computer: ComputerId;
  start: string;
  onChoose: (folder: string) => void;
}

/** The path is all of its state: the list shows the folders that can complete the path's last name. */
function FolderPicker({ computer, start, onChoose, onClose }: Props) {
  const [typed, setTyped] = useState(withSlash(start));
  const [cursor, setCursor] = useState(-1);
  const { run, busy, error, clearError } = useAction();
  const listId = useId();
  const cut = typed.lastIndexOf("/") + 1;
  const [parent, begun] = [typed.slice(0, cut) || "~/", typed === "~" ? "" : typed.slice(cut)];
  const listing = useCall("folder/list", { computer, path: parent });
  const matching = listing.result ? rowsOf(listing.result, begun) : [];
  const rows = matching.slice(0, MOST_SHOWN);

  function go(path: string) {
    setTyped(path);
    setCursor(-1);
    clearError();
  }

  // The host checks that it is there, and spells out `~`.
  const choose = () =>
    run(async () => onChoose((await call("folder/list", { computer, path: cut ? typed : parent + begun })).path));

  function onKeyDown(event: KeyboardEvent) {
    const completed = rows[cursor] ?? (event.key === "Tab" && begun ? rows[0] : undefined);
    if (event.key === "ArrowDown") setCursor(Math.min(cursor + 1, rows.length - 1));
    else if (event.key === "ArrowUp") setCursor(Math.max(cursor - 1, -1));
    else if (completed && !event.shiftKey && ["Enter", "Tab"].includes(event.key)) go(withSlash(completed.path));
    // A Tab that comes ahead of the list must not take the focus away from the path.
    else if (!(event.key === "Tab" && begun && listing.loading)) return;
    event.preventDefault();
  }

  return (
    <Dialog
      title={`Choose a folder on ${nameOf(computer)}`}
      size="large"
      steady
      confirm={{ label: "Choose this folder", run: choose, busy, disabled: !typed }}
      onClose={onClose}
    >
      <Field
        label="Path"
        help="↓ and Enter open a folder of the list, and Tab completes a name. Enter alone chooses the path."
        role="combobox"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={rows[cursor] && `${listId}-${cursor}`}
        autoComplete="off"
        data-initial-focus
        value={typed}
        onChange={(event) => go(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {error ? <Refusal error={error} /> : listing.error && <Refusal error={listing.error} onRetry={listing.reload} />}
      {/* The field keeps the focus, so a press must not take it. */}
      <div className={styles.folders}>
        <div id={listId} role="listbox" aria-label="Folders" onMouseDown={(event) => event.preventDefault()}>
          {rows.map(({ name, path, up }, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the field handles the keys
            <div
              key={path}
              id={`${listId}-${index}`}
              ref={index === cursor ? reveal : undefined}
              role="option"
              tabIndex={-1}
              aria-selected={index === cursor}
              // The second half of a double click would land in the next folder's list.
              onClick={({ detail }) => detail > 1 || go(withSlash(path))}
            >
              {up ? <CornerLeftUp /> : <Folder />}
              <bdi className="one-line">{name}</bdi>
            </div>
          ))}
        </div>
        {!listing.result && !listing.error && <Waiting>Listing the folders…</Waiting>}
        {listing.result && rows.every(({ up }) => up) && (
          <p role="status">{begun ? "No listed folder matches." : "No folders to show here."}</p>
        )}
        {(listing.result?.hasMore || matching.length > MOST_SHOWN) && (
          <p>Not all folders are listed. Type the name of any other.</p>
        )}
      </div>
    </Dialog>
  );
}

/** Hidden folders show once a dot is typed, as in a shell. */
function rowsOf(
  { path, parent, folders }: Result<"folder/list">,
  begun: string,
): { name: string; path: string; up?: boolean }[] {
  const wanted = begun.toLowerCase();
  const rows = folders
    .filter((name) => name.toLowerCase().startsWith(wanted) && (begun !== "" || !name.startsWith(".")))
    .map((name) => ({ name, path: withSlash(path) + name }));
  return parent && !begun ? [{ name: "Parent folder", path: parent, up: true }, ...rows] : rows;
}

function withSlash(path: string): string {
  return path.endsWith("/") ? path : `${path}/`;
}

function reveal(option: HTMLElement | null) {
  option?.scrollIntoView({ block: "nearest" });
}
