import { FolderOpen, Plus, Server } from "lucide-react";
import type { ComputerId } from "../api/backend";
import { useComputers } from "../api/computers";
import { computerOf } from "../api/threadIds";
import { showAddComputer } from "../computers/AddComputerDialog";
import { Button } from "../parts/components/Button";
import { Needs } from "../parts/computers/Needs";
import { folderName } from "../parts/lib/format";
import { isSendKey } from "../parts/lib/keys";
import { Picker, PickerItem } from "../parts/prompt/Picker";
import type { Place } from "../parts/threads/place";
import { useThreads } from "../parts/threads/store";
import styles from "./NewThread.module.css";

const MOST_RECENT = 8;

interface Props {
  place: Place;
  /** Absent for a sub-thread, which runs where its parent does. */
  onComputer?: (computer: ComputerId) => void;
  onType: (folder: string) => void;
  /** The folder has been picked, or typed to its end. */
  onSettle: (folder: string) => void;
  onBrowse: () => void;
  onEnter: () => void;
}

export function PlacePickers({ place: { computer, folder }, onComputer, onType, onSettle, onBrowse, onEnter }: Props) {
  const { computers } = useComputers();
  const several = computers.length > 1;
  const addComputer = onComputer && (
    <PickerItem icon={Plus} label="Add a computer" run={() => showAddComputer(onComputer)} />
  );
  const recent = projectsOn(computer).slice(0, MOST_RECENT);
  return (
    <div className={styles.place}>
      {several && onComputer && (
        <Picker
          icon={Server}
          option={{
            label: "Computer",
            value: computer,
            shown: computers.find(({ id }) => id === computer)?.name ?? "",
            choices: computers.map(({ id, name }) => ({ value: id, label: name })),
            choose: onComputer,
          }}
        >
          {addComputer}
        </Picker>
      )}
      <div className={styles.folder}>
        <FolderOpen />
        <input
          ref={focusIfEmpty}
          aria-label="Folder"
          placeholder="A folder, such as ~/project"
          required
          spellCheck={false}
          autoComplete="off"
          value={folder}
          onChange={({ target }) => onType(target.value)}
          onBlur={() => onSettle(folder)}
          onKeyDown={(event) => {
            if (!isSendKey(event)) return;
            event.preventDefault();
            onEnter();
          }}
        />
        {(recent.length > 0 || (!several && addComputer)) && (
          <Picker
            option={{
              label: "Recent projects",
              value: folder,
              shown: "",
              choices: recent.map((path) => ({ value: path, label: folderName(path), description: path })),
              choose: onSettle,
            }}
          >
            {!several && addComputer}
          </Picker>
        )}
      </div>
      <Needs computer={computer} call="folder/list">
        <Button small look="quiet" onClick={onBrowse}>
          Choose…
        </Button>
      </Needs>
    </div>
  );
}

/** A moment later, since the prompt takes the focus as it appears. */
function focusIfEmpty(field: HTMLInputElement | null) {
  if (field?.value === "") setTimeout(() => field.focus());
}

/** The folders that the computer has threads in, the last used first. */
export function projectsOn(computer: ComputerId): string[] {
  const there = useThreads.getState().threads?.filter(({ id }) => computerOf(id) === computer) ?? [];
  there.sort((one, other) => other.usedAt - one.usedAt);
  return [...new Set(there.map(({ worktree, folder }) => worktree?.origin ?? folder))];
}
