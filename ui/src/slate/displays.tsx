// The blocks that only show something.

import { useEffect, useState } from "react";
import { isLinkError } from "../api/errors";
import type { Scalar } from "../api/generated";
import { useCall } from "../api/useCall";
import { useNotification } from "../api/useNotification";
import { Callout } from "../parts/components/Callout";
import { enlarge } from "../parts/images/Thumbnail";
import { sentence } from "../parts/lib/sentence";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./blocks.module.css";
import { Heading } from "./Heading";
import { type BlockOf, useLiveSlate } from "./live";

/** Digits are not grouped, since a number may be a port, a year or an id. */
const NUMBER = new Intl.NumberFormat("en", { maximumSignificantDigits: 17, useGrouping: false });
const ROUNDED = new Intl.NumberFormat("en", { maximumFractionDigits: 2, useGrouping: false });

export function formatScalar(value: Scalar | null | undefined): string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return typeof value === "number" ? NUMBER.format(value) : (value ?? "–");
}

export function Progress({ block: { label, value, max } }: { block: BlockOf<"progress"> }) {
  // Rounding must not call it done before it is.
  const percent = value < 100 ? Math.min(Math.round(value), 99) : Math.round(value);
  const amount = max === undefined ? `${percent}%` : `${ROUNDED.format(value)} of ${ROUNDED.format(max)}`;
  return (
    <>
      <Heading label={label}>{amount}</Heading>
      <progress className={styles.progress} aria-label={label || "Progress"} value={value} max={max ?? 100} />
    </>
  );
}

export function Figures({ block }: { block: BlockOf<"figures"> }) {
  return (
    <dl className={styles.figures}>
      {block.items.map(({ label, value, note }, index) => (
        <div key={index}>
          <dt dir="auto">{label}</dt>
          <dd className={styles.figure} dir="auto">
            {formatScalar(value)}
          </dd>
          {note && <dd dir="auto">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

export function TableBlock({ block }: { block: BlockOf<"table"> }) {
  return (
    <>
      <Heading label={block.label} />
      <Table {...block} />
    </>
  );
}

export function Table({ label, columns, rows }: Pick<BlockOf<"table">, "label" | "columns" | "rows">) {
  const numeric = columns.map((_, column) => rows.every((row) => typeof (row[column] ?? 0) === "number"));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls.
    <div className={styles.table} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((name, column) => (
              <th key={column} scope="col" dir="auto" data-numeric={numeric[column]}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column} dir="auto" data-numeric={numeric[column]}>
                  {formatScalar(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Picture({ block: { id, label, path } }: { block: BlockOf<"image"> }) {
  const { threadId, store } = useLiveSlate();
  const { result, error, reload } = useCall("slate/image", { threadId, id });
  const [shownPath, setShownPath] = useState(path);
  const [broken, setBroken] = useState<string>();
  if (path !== shownPath) {
    setShownPath(path);
    reload();
  }
  // A turn, a rewind or a button's command may have changed the file.
  useNotification(({ method, params }) => method === "thread/changed" && params.threadId === threadId && reload());
  useEffect(
    () =>
      store.subscribe((now, old) => Number(now.slate?.running.length) < Number(old.slate?.running.length) && reload()),
    [store, reload],
  );

  const name = label || path;
  const source = result && `data:${result.mediaType};base64,${result.data}`;
  return (
    <>
      <Heading label={label} />
      {error && !isLinkError(error) && <Refusal error={error} onRetry={reload} />}
      {source && source === broken && <Callout tone="error">{path} is damaged, so it cannot be shown.</Callout>}
      {source && source !== broken && (
        <button type="button" className={styles.picture} title={path} onClick={() => enlarge(name, source)}>
          <img src={source} alt={name} onError={() => setBroken(source)} />
        </button>
      )}
    </>
  );
}

export function Output({ block: { label, text, problem } }: { block: BlockOf<"output"> }) {
  return (
    <>
      <Heading label={label} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls. */}
      <div className={styles.output} tabIndex={0}>
        <pre data-empty={!text}>{text || "No output"}</pre>
      </div>
      {problem && <Callout tone="error">{sentence(problem)}</Callout>}
    </>
  );
}
