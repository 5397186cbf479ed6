// What can be clicked in a terminal. Nothing opens in any other way.

import { WebLinksAddon } from "@xterm/addon-web-links";
import type { IBufferCellPosition, ILink, Terminal } from "@xterm/xterm";
import type { ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { findMentions, resolveFiles } from "../parts/files/mentions";
import { showFile } from "../parts/files/store";
import { openAddress } from "../parts/ports/open";
import { attempt } from "../parts/refusals/attempt";

/** How far a wrapped line is followed, each way. */
const MOST_ROWS = 8;

/** `threadId` gives the thread that shows the terminal now. `pointAt` hears where the link under the pointer leads. */
export function addLinks(xterm: Terminal, threadId: () => ThreadId, pointAt: (target: string | undefined) => void) {
  // xterm also reports the right button, and a drag that selects part of a link.
  const isClick = (event: MouseEvent) => event.button === 0 && event.detail <= 1 && !xterm.hasSelection();
  const leave = () => pointAt(undefined);
  const hover = (_: MouseEvent, address: string) => pointAt(webAddress(address));
  function activate(event: MouseEvent, address: string) {
    if (!isClick(event) || !webAddress(address)) return;
    attempt("Could not open the link", async () => openAddress(computerOf(threadId()), address));
  }
  xterm.options.linkHandler = { activate, hover, leave };
  xterm.loadAddon(new WebLinksAddon(activate, { hover, leave }));

  async function fileLinks(row: number): Promise<ILink[]> {
    const { text, cells } = lineAt(xterm, row);
    const mentions = findMentions(text);
    if (mentions.length === 0) return [];
    const names = mentions.map(({ path }) => path);
    const paths = await resolveFiles(threadId(), names);
    // Where two readings overlap, xterm keeps the first, which is the longer.
    return mentions.flatMap(({ start, end, line, lastLine }, index) => {
      const [path, first, last] = [paths[index], cells[start], cells[end - 1]];
      if (!path || !first || !last) return [];
      return {
        text: text.slice(start, end),
        range: { start: first, end: last },
        activate: (event) => isClick(event) && showFile(threadId(), path, line, lastLine),
        hover: () => pointAt(line ? `${path}:${line}` : path),
        leave,
      };
    });
  }
  xterm.registerLinkProvider({ provideLinks: (y, provide) => fileLinks(y - 1).then(provide, () => provide([])) });
}

/** An http or https address as it is shown: without a user's name, which could pass for its host. */
export function webAddress(address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url.origin + url.pathname + url.search + url.hash : undefined;
}

/** The line that a row is part of, and the cell of each of its UTF-16 units, counted from 1. */
function lineAt({ buffer: { active }, cols }: Terminal, row: number) {
  let first = row;
  while (first > row - MOST_ROWS && active.getLine(first)?.isWrapped) first--;
  let text = "";
  const cells: IBufferCellPosition[] = [];
  for (let y = first; y === first || (y <= row + MOST_ROWS && active.getLine(y)?.isWrapped); y++) {
    const line = active.getLine(y);
    for (let x = 0; x < cols; x++) {
      const cell = line?.getCell(x);
      // The second half of a wide character has no width.
      if (cell?.getWidth()) text += cell.getChars() || " ";
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text, cells };
}
