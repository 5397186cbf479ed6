// The blocks that hold a value of the user's.

import { type ChangeEvent, useEffect, useEffectEvent, useId, useState } from "react";
import { useIsConnected } from "../api/computers";
import type { ChecklistItem } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { Callout } from "../parts/components/Callout";
import { Check } from "../parts/components/Check";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./blocks.module.css";
import { Heading } from "./Heading";
import { type BlockOf, useLiveSlate } from "./live";
import { keepText, moveToComposer, sendText, useUnsavedText } from "./unsaved";
import { useEntry, usePick } from "./useEntry";

export function Checklist({ block: { id, label, items } }: { block: BlockOf<"checklist"> }) {
  const done = items.filter(({ checked }) => checked).length;
  return (
    <fieldset className={styles.checks} aria-label={label || "Checklist"}>
      <Heading label={label}>{label && `${done} of ${items.length}`}</Heading>
      {items.map((item) => (
        <Tick key={item.text} id={id} item={item} />
      ))}
    </fieldset>
  );
}

function Tick({ id, item }: { id: string; item: ChecklistItem }) {
  const { value = false, enter, error } = usePick(id, item.checked, item.text);
  return (
    <>
      <Check type="checkbox" label={item.text} checked={value} onChange={({ target }) => enter(target.checked)} />
      {error && <Refusal error={error} />}
    </>
  );
}

export function Choice({ block }: { block: BlockOf<"choice"> }) {
  const { value, enter, error } = usePick(block.id, block.value);
  const name = useId();
  return (
    <div className={styles.checks} role="radiogroup" aria-label={block.label}>
      <Heading label={block.label} />
      {block.options.map((option) => (
        <Check
          key={option}
          type="radio"
          name={name}
          label={option}
          checked={option === value}
          onChange={() => enter(option)}
        />
      ))}
      {error && <Refusal error={error} />}
    </div>
  );
}

export function Toggle({ block }: { block: BlockOf<"toggle"> }) {
  const { value = false, enter, error } = usePick(block.id, block.value);
  return (
    <>
      <button type="button" className={styles.toggle} role="switch" aria-checked={value} onClick={() => enter(!value)}>
        <span dir="auto">{block.label}</span>
      </button>
      {error && <Refusal error={error} />}
    </>
  );
}

export function TextInput({ block: { id, label, multiline, value: stored = "" } }: { block: BlockOf<"input"> }) {
  const { threadId, store } = useLiveSlate();
  const field = { threadId, id };
  const { value, enter, error, refused } = useEntry(stored, (text) => sendText(field, text));
  const unsaved = useUnsavedText(field);
  const connected = useIsConnected(computerOf(threadId));
  // Set from the first key until the user leaves the field, so that no patch changes the text under their hands.
  const [typed, setTyped] = useState<string>();
  // A text that was refused is nowhere else.
  const own = typed ?? unsaved ?? refused;

  const rescue = useEffectEvent(() => {
    const stays = store.getState().slate?.blocks.some((block) => block.id === id && block.type === "input");
    if (!own || (stays && !error)) return;
    moveToComposer(field, own);
  });
  useEffect(() => () => rescue(), []);

  function write(text: string) {
    keepText(field, text, value ?? stored);
    enter(text);
  }

  const Field = multiline ? "textarea" : "input";
  return (
    <>
      <Heading label={label} />
      <Field
        className={styles.field}
        aria-label={label}
        dir="auto"
        rows={multiline ? 4 : undefined}
        value={own ?? value}
        onChange={({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => {
          setTyped(target.value);
          write(target.value);
        }}
        onBlur={() => {
          if (typed !== undefined && typed !== (unsaved ?? value)) write(typed);
          setTyped(undefined);
        }}
      />
      {unsaved !== undefined && !connected && (
        <Callout tone="info">Kept here, to be saved once the link is back.</Callout>
      )}
      {error && <Refusal error={error} />}
    </>
  );
}
