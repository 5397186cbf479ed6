import { useMemo, useState } from "react";
import type { Row } from "./rows";

/**
 * The row that the keys act on. It begins at the latest prompt, and stays on its row as others come and go. It jumps to
 * the row with the key `sought`, whenever that changes.
 */
export function useCursor(rows: Row[], sought?: string) {
  const [cursor, setCursor] = useState<{ key: string; index: number }>();
  const [lastSought, setLastSought] = useState<string>();
  if (sought !== lastSought) {
    setLastSought(sought);
    if (sought) setCursor({ key: sought, index: 0 });
  }
  const index = useMemo(() => {
    const found = rows.findIndex((row) => (cursor ? row.key === cursor.key : row.type === "turn" && row.latest));
    return found >= 0 ? found : Math.min(cursor?.index ?? rows.length, rows.length - 1);
  }, [rows, cursor]);

  function moveTo(place: number) {
    const row = rows[place];
    if (row) setCursor({ key: row.key, index: place });
  }

  return {
    index,
    row: rows[index],
    moved: cursor !== undefined,
    select: (key: string) => moveTo(rows.findIndex((row) => row.key === key)),
    moveBy: (step: number) => moveTo(Math.max(0, Math.min(index + step, rows.length - 1))),
  };
}
