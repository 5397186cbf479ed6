// The blocks that hold a value of the user's.

import { type ChangeEvent, useEffect, useEffectEvent, useId, useState } from "react";
import type { ChecklistItem } from "../api/generated";
import { Check } from "../parts/components/Check";
import { returnToDraft } from "../parts/drafts/store";
import { showToast } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./blocks.module.css";
import { Heading } from "./Heading";
import { type BlockOf, useLiveSlate } from "./live";
import { useEntry } from "./useEntry";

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
  const { value = false, enter, error } = useEntry(id, item.checked, item.text);
  return (
    <>
      <Check type="checkbox" label={item.text} checked={value} onChange={({ target }) => enter(target.checked)} />
      {error && <Refusal error={error} />}
    </>
  );
}

export function Choice({ block }: { block: BlockOf<"choice"> }) {
  const { value, enter, error } = useEntry(block.id, block.value);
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
  const { value = false, enter, error } = useEntry(block.id, block.value);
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
  const { value, enter, error, refused } = useEntry(id, stored);
  // Set from the first key until the user leaves the field, so that no patch changes the text under their hands.
  const [typed, setTyped] = useState<string>();
  // A text that was refused is nowhere else.
  const own = typed ?? refused;

  const rescue = useEffectEvent(() => {
    const stays = store.getState().slate?.blocks.some((block) => block.id === id && block.type === "input");
    if (!own || (stays && !error)) return;
    returnToDraft(threadId, own);
    showToast({ text: "What you were typing in the slate is in its thread’s composer." });
  });
  useEffect(() => () => rescue(), []);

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
          enter(target.value);
        }}
        onBlur={() => {
          if (typed !== undefined && typed !== value) enter(typed);
          setTyped(undefined);
        }}
      />
      {error && <Refusal error={error} />}
    </>
  );
}
