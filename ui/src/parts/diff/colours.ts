// Syntax colours for the lines of a diff, worked out a block at a time as they come into view.

import type { lowlight } from "../markdown/grammars";
import { MAX_HIGHLIGHTED } from "../markdown/syntax";
import type { DiffLine } from "./lines";

export type Highlighter = typeof lowlight;
type Node = ReturnType<Highlighter["highlight"]>["children"][number];

export interface Token {
  text: string;
  className?: string;
}

const SHORTEST_BLOCK = 30;
const LONGEST_BLOCK = 100;

/** Returns what gives the tokens of the line at an index, or nothing if it stays plain. */
export function colourLines(
  lines: DiffLine[],
  path: string,
  highlighter: Highlighter,
): (index: number) => Token[] | undefined {
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  if (!highlighter.registered(language)) return () => undefined;
  const [old, fresh] = [blocksOf(lines, "removed"), blocksOf(lines, "added")];
  const coloured = new Map<number[], Token[][]>();

  return (index) => {
    const block = (lines[index]?.kind === "removed" ? old : fresh)[index];
    if (!block) return undefined;
    if (!coloured.has(block)) {
      const code = block.map((line) => lines[line]?.text).join("\n");
      coloured.set(block, code.length > MAX_HIGHLIGHTED ? [] : byLine(highlighter.highlight(language, code).children));
    }
    return coloured.get(block)?.[block.indexOf(index)];
  };
}

/**
 * For each line of one side, the indexes of the lines that are coloured with it. A long side is split after empty
 * lines, which are seldom inside a comment or a string.
 */
function blocksOf(lines: DiffLine[], side: "added" | "removed"): (number[] | undefined)[] {
  const belongs = ({ kind }: DiffLine) => kind === side || kind === "kept";
  const isLong = lines.reduce((sum, line) => sum + (belongs(line) ? line.text.length + 1 : 0), 0) > MAX_HIGHLIGHTED;
  let block: number[] = [];
  return lines.map((line, index) => {
    const isFull = block.length >= (line.text === "" ? SHORTEST_BLOCK : LONGEST_BLOCK);
    if (line.kind === "gap" || (isLong && isFull)) block = [];
    if (!belongs(line)) return undefined;
    block.push(index);
    return block;
  });
}

function byLine(nodes: Node[], className?: string, lines: Token[][] = [[]]): Token[][] {
  for (const node of nodes) {
    if (node.type === "element") byLine(node.children, [node.properties.className].flat().join(" "), lines);
    if (node.type !== "text") continue;
    node.value.split("\n").forEach((text, index) => {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ text, className });
    });
  }
  return lines;
}
