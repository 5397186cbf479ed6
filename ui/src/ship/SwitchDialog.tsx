import { useId, useState } from "react";
import type { ThreadSummary, WorktreeBases } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { useCall } from "../api/useCall";
import { Field } from "../parts/components/Fields";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { SuggestionList } from "../parts/prompt/completion/SuggestionList";
import type { Suggestion } from "../parts/prompt/completion/suggestions";
import { useListKeys } from "../parts/prompt/completion/useListKeys";
import { Refusal } from "../parts/refusals/Refusal";
import { switchTo } from "./run";
import styles from "./ship.module.css";
import { SAVED_FIRST } from "./words";

export function showSwitch(thread: ThreadSummary) {
  showDialog((close) => <SwitchDialog thread={thread} onClose={close} />);
}

/** A remote branch that has a local one is left out, since both lead to the local one. */
export function searchBranches({ branches, current }: WorktreeBases, query: string): Suggestion[] {
  const local = new Set(branches.flatMap(({ name, remote }) => (remote ? [] : name)));
  return branches
    .filter(({ name, remote }) => (remote ? !local.has(name.slice(name.indexOf("/") + 1)) : name !== current))
    .filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()))
    .sort((one, other) => Number(other.name === query) - Number(one.name === query))
    .map(({ name, remote }) => ({ word: name, label: name, detail: remote ? "Remote, as last fetched" : "" }));
}

function SwitchDialog({ thread, onClose }: DialogProps & { thread: ThreadSummary }) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const query = typed.trim();
  const { result, error, reload } = useCall("worktree/bases", {
    computer: computerOf(thread.id),
    folder: thread.folder,
  });
  const items = result ? searchBranches(result, query) : [];
  const list = { label: "Branches", items, behind: !result };

  function choose(name: string) {
    onClose();
    switchTo(thread, name);
  }
  const { active, takeKey } = useListKeys({ list, typed, onPick: ({ word }) => choose(word), onDismiss: onClose });
  // Only the newest branches are listed, so any other is taken by its name.
  const chosen = items[active]?.word ?? query;
  return (
    <Dialog
      title="Switch branch"
      subtitle={thread.title}
      confirm={{ label: "Switch", run: () => choose(chosen), disabled: !chosen }}
      onClose={onClose}
    >
      <Field
        label="Branch"
        help={`Uncommitted changes come along, or git refuses. ${SAVED_FIRST}`}
        role="combobox"
        aria-expanded={items.length > 0}
        aria-controls={items[0] && id}
        aria-activedescendant={items[0] && `${id}-${active}`}
        autoComplete="off"
        placeholder="Search the branches"
        data-initial-focus
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => ["Tab", "Escape"].includes(event.key) || takeKey(event)}
      />
      <div className={styles.branches}>
        {items[0] && <SuggestionList id={id} list={list} active={active} onPick={({ word }) => choose(word)} />}
        {result && !items[0] && (
          <p className={styles.note} role="status">
            {query ? "No listed branch matches." : "There is no other branch, as last fetched."}
          </p>
        )}
        {error && <Refusal error={error} onRetry={reload} />}
      </div>
    </Dialog>
  );
}
