import { type CSSProperties, Fragment, type ReactNode } from "react";
import type { Series } from "../api/generated";
import { Fold } from "../parts/components/Fold";
import styles from "./Chart.module.css";
import { formatScalar, Table } from "./displays";
import { Heading } from "./Heading";
import type { BlockOf } from "./live";
import { ticksFor } from "./scale";

const TICK = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });
const COLOURS = 6;
/** With more categories than this, a line names only the first and the last, and bars lie sideways. */
const MAX_NAMED = 7;
/** With more categories than this, dots would hide the line and be too close to point at. */
const MAX_DOTTED = 40;
/** The share of a category's width that its bars fill. */
const BARS_WIDTH = 0.7;
/** In letters: what fits under the bars in the narrowest slate. */
const ROOM_FOR_NAMES = 24;

export function Chart({ block }: { block: BlockOf<"chart"> }) {
  const { label, kind, categories, series } = block;
  const values = series.flatMap((one) => one.values.filter((value) => value !== null));
  const namesFit =
    categories.length <= MAX_NAMED && categories.every(({ length }) => length * categories.length <= ROOM_FOR_NAMES);
  const isSideways = kind === "bar" && !namesFit;
  // Sideways there is no axis, so the longest bar can take all the room.
  const ticks = isSideways
    ? [values.reduce((a, b) => Math.min(a, b), 0), values.reduce((a, b) => Math.max(a, b), 0)]
    : ticksFor(values, kind === "bar");
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  // In halves, whose difference cannot overflow.
  const y = (value: number) => (high / 2 - value / 2) / (high / 2 - low / 2) || 0;
  const rows = categories.map((category, index) => [category, ...series.map((one) => one.values[index] ?? null)]);
  const name = `${kind === "bar" ? "Bar" : "Line"} chart of ${label || series.map((one) => one.name).join(", ")}`;
  const Plot = isSideways ? Sideways : Upright;

  return (
    <>
      <Heading label={label} />
      <Plot block={block} name={name} ticks={ticks} y={y} />
      {(series.length > 1 || !label) && (
        <ul className={styles.legend}>
          {series.map((one, place) => (
            <li key={place} className={styles.series} data-colour={place % COLOURS} dir="auto">
              {one.name}
            </li>
          ))}
        </ul>
      )}
      <Fold summary="Values">
        <Table label={label} columns={["Category", ...series.map((one) => one.name)]} rows={rows} />
      </Fold>
    </>
  );
}

interface PlotProps {
  block: BlockOf<"chart">;
  name: string;
  ticks: number[];
  y: Height;
}

/** A category is one unit wide, and the plot one unit high. The words are HTML, so that they do not stretch. */
function Upright({ block: { kind, categories, series }, name, ticks, y }: PlotProps) {
  const width = Math.max(categories.length, 1);
  const named = categories.length > MAX_NAMED ? [categories[0], categories.at(-1)] : categories;
  const describe = (index: number) => series.map((one) => `${one.name}: ${formatScalar(one.values[index])}`).join("\n");
  return (
    <div className={styles.chart} role="img" aria-label={name}>
      <div className={styles.ticks}>
        {ticks.map((tick) => (
          <span key={tick}>{TICK.format(tick)}</span>
        ))}
      </div>
      <svg aria-hidden="true">
        <svg viewBox={`0 0 ${width} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path className={styles.grid} d={ticks.map((tick) => `M0 ${y(tick)}H${width}`).join("")} />
          {series.map((one, place) => (
            <path
              key={place}
              className={`${styles.series} ${styles[kind]}`}
              data-colour={place % COLOURS}
              d={kind === "bar" ? bars(one, place, series.length, y) : line(one, y)}
            />
          ))}
          {categories.length <= MAX_DOTTED &&
            categories.map((category, index) => (
              <rect key={index} className={styles.column} x={index} width={1} height={1}>
                <title>{`${category}\n${describe(index)}`}</title>
              </rect>
            ))}
        </svg>
        {kind === "line" &&
          series.map((one, place) => (
            <g key={place} className={`${styles.series} ${styles.dots}`} data-colour={place % COLOURS}>
              {dots(one, y)}
            </g>
          ))}
      </svg>
      <div className={styles.categories} data-ends={named !== categories}>
        {named.map((category, index) => (
          <span key={index} className="one-line" dir="auto">
            {category}
          </span>
        ))}
      </div>
    </div>
  );
}

/** A row for each category, which has room for any name. */
function Sideways({ block: { categories, series }, name, y }: PlotProps) {
  const span = (value: number) => ({
    marginLeft: `${(1 - y(Math.min(value, 0))) * 100}%`,
    width: `${Math.abs(y(value) - y(0)) * 100}%`,
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls.
    <div className={styles.scroller} role="img" aria-label={name} tabIndex={0}>
      <div className={styles.sideways} style={{ "--series": Math.max(series.length, 1) } as CSSProperties}>
        {categories.map((category, index) => (
          <Fragment key={index}>
            <span className={styles.name} dir="auto">
              {category}
            </span>
            {series.map(({ values }, place) => (
              <Fragment key={place}>
                <span className={styles.series} data-colour={place % COLOURS} style={span(values[index] ?? 0)} />
                <span className={styles.value}>{formatScalar(values[index])}</span>
              </Fragment>
            ))}
          </Fragment>
        ))}
      </div>
    </div>
  );
}

type Height = (value: number) => number;

function bars({ values }: Series, place: number, of: number, y: Height): string {
  const width = BARS_WIDTH / of;
  const left = (1 - BARS_WIDTH) / 2 + place * width;
  const bar = (value: number, index: number) => `M${index + left} ${y(0)}V${y(value)}h${width * 0.92}V${y(0)}Z`;
  return values.map((value, index) => (value === null ? "" : bar(value, index))).join("");
}

function line({ values }: Series, y: Height): string {
  const step = (value: number, index: number) => `${values[index - 1] == null ? "M" : "L"}${index + 0.5} ${y(value)}`;
  return values.map((value, index) => (value === null ? "" : step(value, index))).join("");
}

/** Placed in percent, so that they stay round. A value between two gaps always gets one, since it has no line. */
function dots({ values }: Series, y: Height): ReactNode {
  return values.map((value, index) => {
    const alone = (values[index - 1] ?? values[index + 1]) == null;
    if (value === null || (values.length > MAX_DOTTED && !alone)) return null;
    return <circle key={index} cx={`${((index + 0.5) / values.length) * 100}%`} cy={`${y(value) * 100}%`} r={3} />;
  });
}
