import { FileSearch } from "lucide-react";
import { useId, useRef, useState } from "react";
import type { ThreadId } from "../api/generated";
import { useCall } from "../api/useCall";
import { isPlausible, parsePlace } from "../parts/files/mentions";
import { splitPath } from "../parts/files/paths";
import { showFile, viewingIn } from "../parts/files/store";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { useFileSuggestions } from "../parts/prompt/completion/suggestions";
import { useListKeys } from "../parts/prompt/completion/useListKeys";
import { Option } from "./Option";
import styles from "./Palette.module.css";

export function showFilePalette(threadId: ThreadId) {
  showDialog((close) => <FilePalette threadId={threadId} onClose={close} />);
}

function FilePalette({ threadId, onClose }: DialogProps & { threadId: ThreadId }) {
  const [typed, setTyped] = useState("");
  const chosen = useRef<() => void>(undefined);
  const listId = useId();
  // The colon comes before its number does.
  const { path: query, line, lastLine } = parsePlace(typed.trim().replace(/(?<=:\d+)-$|:$/, ""));
  const found = useFileSuggestions(threadId, query);
  // The search knows only the files that checkpoints hold.
  const exact = useCall("file/resolve", isPlausible(query) ? { threadId, paths: [query] } : null);
  const first = line && !query ? viewingIn(threadId)?.path : exact.result?.paths[0];
  const paths = new Set([...(first ? [first] : []), ...found.items.map(({ detail, label }) => detail + label)]);
  const items = [...paths].map((path) => {
    const [detail, label] = splitPath(path);
    return { word: path, label, detail };
  });

  function open(path: string) {
    chosen.current = () => showFile(threadId, path, line, lastLine);
    onClose();
  }

  const { active, takeKey } = useListKeys({
    list: { ...found, items, behind: found.behind || exact.loading },
    typed,
    onPick: ({ word }) => open(word),
    // The dialog takes Escape itself.
    onDismiss: () => {},
  });

  return (
    <Dialog title="Open a file" size="large" bare onGone={() => chosen.current?.()} onClose={onClose}>
      <div className={styles.field}>
        <FileSearch />
        <input
          role="combobox"
          aria-label="File name"
          aria-expanded={items.length > 0}
          aria-controls={listId}
          aria-activedescendant={items[active] && `${listId}-${active}`}
          placeholder="Open a file by name. Add :30 to go to line 30"
          dir="auto"
          spellCheck={false}
          data-initial-focus
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={takeKey}
        />
      </div>
      <div
        id={listId}
        className={`${styles.list} ${styles.files}`}
        role="listbox"
        aria-label="Files"
        hidden={items.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {items.map(({ word, label, detail }, index) => (
          <Option
            key={word}
            id={`${listId}-${index}`}
            entry={{ id: word, label: line ? `${label}:${line}` : label, detail, run: () => open(word) }}
            active={index === active}
            onChoose={({ run }) => run?.()}
          />
        ))}
      </div>
      {items.length === 0 && (
        <p className={styles.status} role="status">
          {found.status}
        </p>
      )}
    </Dialog>
  );
}
