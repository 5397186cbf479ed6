import { useEffect, useState } from "react";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS = Object.entries({ y: 365 * DAY, mo: 30 * DAY, w: 7 * DAY, d: DAY, h: 60 * MINUTE, m: MINUTE });

/** "now", "5m", "3d". Another computer's clock can be ahead, which is "now" too. */
export function formatAge(milliseconds: number): string {
  const unit = UNITS.find(([, length]) => milliseconds >= length);
  return unit ? `${Math.floor(milliseconds / unit[1])}${unit[0]}` : "now";
}

/** The time, to within a minute. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE);
    return () => clearInterval(timer);
  }, []);
  return now;
}
