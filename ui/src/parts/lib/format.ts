// Made once: making one costs far more than using it, and a list formats a time for each row.
const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, {
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
});
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export function formatNumber(value: number): string {
  return value.toLocaleString("en");
}

/** "1 file", "1,200 files". */
export function count(amount: number, noun: string): string {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** In decimal units, as the settings are. */
export function formatBytes(bytes: number): string {
  let value = bytes;
  for (const unit of ["B", "kB", "MB", "GB"]) {
    if (value < 999.5) return `${Number(value.toFixed(value < 10 ? 1 : 0))} ${unit}`;
    value /= 1000;
  }
  return `${Number(value.toFixed(1))} TB`;
}

/** "42 s", "3 min 5 s", "2 h 10 min". */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(Math.floor(milliseconds / 1000), 0);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** The last `depth` names of a path. */
export function folderName(path: string, depth = 1): string {
  return path.split(/[/\\]/).filter(Boolean).slice(-depth).join("/") || path;
}

/** "26 Dec 2026, 07:30", in the user's own form. */
export function formatTime(milliseconds: number): string {
  return DATE_AND_TIME.format(milliseconds);
}

/** "07:30" today, and otherwise "24 Dec, 07:30". */
export function formatNearTime(milliseconds: number): string {
  const then = new Date(milliseconds);
  return (then.toDateString() === new Date().toDateString() ? TIME : DAY_AND_TIME).format(then);
}

/** As short as tells it apart: the near time this year, and otherwise the date. */
export function formatRecentTime(milliseconds: number): string {
  const isThisYear = new Date(milliseconds).getFullYear() === new Date().getFullYear();
  return isThisYear ? formatNearTime(milliseconds) : DATE.format(milliseconds);
}

export function capitalize(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}
