import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import type { Catalog, SlashCommand, ThreadId } from "../../api/generated";
import type { Reading } from "../../api/useCall";
import { type Draft, setDraft, useDraft } from "../drafts/store";
import { chordOf } from "../lib/chord";
import { focusAtEnd } from "../lib/focus";
import { isComposing, isSendKey } from "../lib/keys";
import { sentence } from "../lib/sentence";
import type { OwnCommand } from "./commands";
import { SuggestionList } from "./completion/SuggestionList";
import { type Suggestion, type Suggestions, suggestCommands, useFileSuggestions } from "./completion/suggestions";
import { complete, findTrigger } from "./completion/trigger";
import { useListKeys } from "./completion/useListKeys";
import styles from "./prompt.module.css";
import { useDoubleEscape } from "./useDoubleEscape";
import { useHistory } from "./useHistory";

interface Props {
  draftId: string;
  /** Absent for a thread that is yet to be made, which has no files to complete. */
  threadId?: ThreadId;
  label: string;
  placeholder: string;
  runsScripts: boolean;
  ownCommands: OwnCommand[];
  catalog: Reading<Catalog>;
  /** What Up walks through, newest first. */
  sent?: () => Draft[];
  onPaste: (data: DataTransfer) => void;
  onSend: (text: string, steered: boolean) => void;
  onDoubleEscape?: () => void;
}

/** A draft's text, which completes commands, and files unless it is a script. */
export function PromptField(props: Props) {
  const { draftId, threadId, label, placeholder, runsScripts, ownCommands, catalog } = props;
  const { sent = () => [], onPaste, onSend, onDoubleEscape } = props;
  const { text } = useDraft(draftId);
  const field = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  // Absent while the field lacks the focus.
  const [caret, setCaret] = useState<number>();
  const [dismissedAt, setDismissedAt] = useState<number>();
  const caretAfterPick = useRef<number>(undefined);

  const isSecondEscape = useDoubleEscape();
  const history = useHistory(draftId, text, sent);

  // A list would take the arrows from a walk.
  const atCaret = caret === undefined || history.walking ? undefined : findTrigger(text, Math.min(caret, text.length));
  const typed = atCaret?.sign === "@" && !threadId ? undefined : atCaret;
  // A script may begin with a path, so it gets a list only while all of it could become one of Respool's commands.
  const found =
    !runsScripts || ownCommands.some(({ name, hidden }) => !hidden && `/${name}`.startsWith(text)) ? typed : undefined;
  if (dismissedAt !== undefined && dismissedAt !== found?.start) setDismissedAt(undefined);
  const trigger = found?.start === dismissedAt ? undefined : found;
  const files = useFileSuggestions(threadId, trigger?.sign === "@" ? trigger.query : undefined);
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
    setDraft(draftId, done.text);
    setCaret(done.caret);
    caretAfterPick.current = done.caret;
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (takeKey(event) || isComposing(event)) return;
    const chord = chordOf(event.nativeEvent);
    // Once the caret has been moved into a recalled prompt, the arrows move through its lines.
    const atEnd = event.currentTarget.selectionStart === text.length;
    if (isSecondEscape(event) && onDoubleEscape) {
      history.end();
      onDoubleEscape();
    } else if (chord === "ArrowUp" || chord === "ArrowDown") {
      if (!atEnd || !history.step(chord === "ArrowUp" ? "older" : "newer")) return;
    } else if (isSendKey(event)) {
      // An Enter that is still held from the dialog or menu before must not send what waited here.
      if (!event.repeat) onSend(text, event.ctrlKey || event.metaKey);
    } else return;
    event.preventDefault();
  }

  const followCaret = () => setCaret(field.current?.selectionStart);

  return (
    <>
      <div>{list && <SuggestionList id={listId} list={list} active={active} onPick={pick} />}</div>
      <div className={styles.field} data-script={runsScripts} data-text={text}>
        <textarea
          ref={field}
          aria-label={label}
          aria-autocomplete="list"
          aria-controls={list && listId}
          aria-activedescendant={list?.items[active] && `${listId}-${active}`}
          data-resting-focus={threadId && true}
          data-initial-focus={threadId ? undefined : true}
          dir={runsScripts ? "ltr" : "auto"}
          rows={1}
          placeholder={placeholder}
          spellCheck={!runsScripts}
          autoCorrect="off"
          autoCapitalize="off"
          value={text}
          onChange={(event) => {
            history.end();
            setDraft(draftId, event.target.value);
            followCaret();
          }}
          onSelect={followCaret}
          onBlur={() => setCaret(undefined)}
          onKeyDown={onKeyDown}
          onPaste={(event) => onPaste(event.clipboardData)}
        />
      </div>
    </>
  );
}

function commandList(query: string, own: SlashCommand[], catalog: Reading<Catalog> | undefined): Suggestions {
  const { result, error } = catalog ?? { result: { commands: [] } };
  const items = suggestCommands(query, own, result?.commands ?? []);
  const unread = error
    ? sentence(`The agent’s own commands are missing: ${error.message}`)
    : "Asking the agent for its commands…";
  return { label: "Commands", items, status: !result ? unread : items[0] ? undefined : "No command matches" };
}
