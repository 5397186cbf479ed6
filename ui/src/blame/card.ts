// Which line's author has its card open. There is only ever one.

import { create } from "zustand";

/** A pointer that only crosses the gutter opens nothing. */
const OPEN_MS = 450;
/** Long enough to reach the card across other rows. */
const LINGER_MS = 250;

interface Card {
  /** Names the cell of the gutter that it belongs to. */
  cell?: string;
  /** One that was asked for takes the focus, and stays wherever the pointer goes. */
  asked?: boolean;
}

export const useCard = create<Card>(() => ({}));

let timer: ReturnType<typeof setTimeout> | undefined;

export function cellOf(path: string, line: number, column = 0): string {
  return `${line} ${column} ${path}`;
}

function show(card: Card) {
  clearTimeout(timer);
  useCard.setState(card, true);
}

/** The card opens as soon as the cell is drawn. */
export function askAbout(cell: string) {
  show({ cell, asked: true });
}

export function closeCard() {
  show({});
}

/** The pointer is now over this cell or its card, or over neither. */
export function hover(cell: string | undefined) {
  const open = useCard.getState();
  clearTimeout(timer);
  if (!open.asked && open.cell !== cell) timer = setTimeout(show, open.cell ? LINGER_MS : OPEN_MS, { cell });
}
