import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import type { Catalog, SlashCommand, ThreadSummary } from "../api/generated";
import type { Reading } from "../api/useCall";
import { AGENTS } from "../parts/agents/kinds";
import { clearDraft, recallDraft, setDraft, useHasClearedDraft } from "../parts/drafts/store";
import { chordOf } from "../parts/lib/chord";
import { focusAtEnd } from "../parts/lib/focus";
import { isComposing, isSendKey } from "../parts/lib/keys";
import { showTimeMachine } from "../time-machine/TimeMachine";
import styles from "./Composer.module.css";
import { SuggestionList } from "./completion/SuggestionList";
import { type Suggestion, type Suggestions, suggestCommands, useFileSuggestions } from "./completion/suggestions";
import { complete, findTrigger } from "./completion/trigger";
import { useListKeys } from "./completion/useListKeys";
import { useDoubleEscape } from "./useDoubleEscape";

interface Props {
  thread: ThreadSummary;
  text: string;
  /** Whether the draft has neither text nor images. */
  empty: boolean;
  ownCommands: SlashCommand[];
  catalog: Reading<Catalog>;
  onPaste: (data: DataTransfer) => boolean;
  onSend: (text: string, steered: boolean) => void;
}

/** The composer's text, which completes commands, and files unless it is a script. */
export function PromptField({ thread, text, empty, ownCommands, catalog, onPaste, onSend }: Props) {
  const { placeholder, runsScripts } = AGENTS[thread.agent];
  const field = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  // Absent while the field lacks the focus.
  const [caret, setCaret] = useState<number>();
  const [dismissedAt, setDismissedAt] = useState<number>();
  const caretAfterPick = useRef<number>(undefined);

  const isSecondEscape = useDoubleEscape();
  const canRecall = useHasClearedDraft(thread.id);

  const typed = caret === undefined ? undefined : findTrigger(text, Math.min(caret, text.length));
  // A script may begin with a path, so it gets a list only while all of it could become one of Respool's commands.
  const found = !runsScripts || ownCommands.some(({ name }) => `/${name}`.startsWith(text)) ? typed : undefined;
  if (dismissedAt !== undefined && dismissedAt !== found?.start) setDismissedAt(undefined);
  const trigger = found?.start === dismissedAt ? undefined : found;
  const files = useFileSuggestions(thread.id, trigger?.sign === "@" ? trigger.query : undefined);
  const list =
    trigger &&
    (trigger.sign === "@" ? files : commandList(trigger.query, ownCommands, runsScripts ? undefined : catalog));
  const { active, takeKey } = useListKeys({
    list,
    typed: text,
    onPick: pick,
    onDismiss: () => setDismissedAt(trigger?.start),
  });

  useEffect(() => focusAtEnd(field.current), []);
  useLayoutEffect(() => {
    const place = caretAfterPick.current;
    if (place !== undefined) field.current?.setSelectionRange(place, place);
    caretAfterPick.current = undefined;
  });

  function pick({ word, whole }: Suggestion, key?: string) {
    if (!trigger) return;
    const done = complete(text, trigger, word);
    if (whole && key !== "Tab" && done.text.trim() === word) return onSend(word, false);
    setDraft(thread.id, done.text);
    setCaret(done.caret);
    caretAfterPick.current = done.caret;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (takeKey(event) || isComposing(event)) return;
    if (isSecondEscape(event)) {
      if (empty) showTimeMachine(thread);
      else clearDraft(thread.id);
    } else if (chordOf(event.nativeEvent) === "ArrowUp" && !text && canRecall) recallDraft(thread.id);
    else if (isSendKey(event)) onSend(text, event.ctrlKey || event.metaKey);
    else return;
    event.preventDefault();
  }

  const followCaret = () => setCaret(field.current?.selectionStart);

  return (
    <>
      {list && <SuggestionList id={listId} list={list} active={active} onPick={pick} />}
      <div className={styles.field} data-script={runsScripts} data-text={text}>
        <textarea
          ref={field}
          aria-label="Prompt"
          aria-autocomplete="list"
          aria-controls={list && listId}
          aria-activedescendant={list?.items[active] && `${listId}-${active}`}
          data-resting-focus
          dir={runsScripts ? "ltr" : "auto"}
          rows={1}
          placeholder={placeholder}
          spellCheck={!runsScripts}
          autoCorrect="off"
          autoCapitalize="off"
          value={text}
          onChange={(event) => {
            setDraft(thread.id, event.target.value);
            followCaret();
          }}
          onSelect={followCaret}
          onBlur={() => setCaret(undefined)}
          onKeyDown={onKeyDown}
          onPaste={(event) => onPaste(event.clipboardData) && event.preventDefault()}
        />
      </div>
    </>
  );
}

function commandList(query: string, own: SlashCommand[], catalog: Reading<Catalog> | undefined): Suggestions {
  const { result, error } = catalog ?? { result: { commands: [] } };
  const items = suggestCommands(query, own, result?.commands ?? []);
  const unread = error
    ? `The agent’s own commands are missing: ${error.message}`
    : "Asking the agent for its commands…";
  return { label: "Commands", items, status: !result ? unread : items[0] ? undefined : "No command matches" };
}
