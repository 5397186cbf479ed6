const STEPS = 3;

/** Round values for a chart's axis, lowest first. They span all of `values`, and zero too if `fromZero`. */
export function ticksFor(values: number[], fromZero: boolean): number[] {
  const all = fromZero || values.length === 0 ? [0, ...values] : values;
  let low = all.reduce((a, b) => Math.min(a, b));
  let high = all.reduce((a, b) => Math.max(a, b));
  if (low === high) [low, high] = low === 0 ? [0, 1] : [Math.min(low, 0), Math.max(high, 0)];

  const rough = high / STEPS - low / STEPS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.ceil(high / step) - first + 1;
  // At the ends of what a number can hold, there are no round values.
  if (!(length >= 2 && length <= 2 * STEPS)) return [low, high];
  const ticks = Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(15)));
  return ticks.every(Number.isFinite) && new Set(ticks).size === length ? ticks : [low, high];
}
