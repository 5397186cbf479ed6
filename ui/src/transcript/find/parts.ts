// The texts of a turn that can be searched, as they read on screen.

import type { Turn, TurnItem } from "../../api/generated";
import { shownText } from "../../parts/markdown/shownText";
import { describeMessage } from "../../queue/message";
import { ERROR_PART, PROMPT_PART, partOf } from "../found";
import { detailText } from "../output/detailText";
import { lastFrames, MAX_MARKDOWN } from "../output/lines";
import { rowsOf } from "../steps/rows";
import { callWords } from "../steps/words";

type Part = [name: string, text: string];

const known = new WeakMap<Turn, Part[]>();

/** In the order in which they are shown. */
export function partsOf(turn: Turn): Part[] {
  const parts = known.get(turn) ?? [
    [PROMPT_PART, promptText(turn)],
    ...rowsOf(turn.items)
      .flatMap((row) => (row.type === "work" ? row.steps : row.step))
      .flatMap(({ item }) => partsOfItem(item)),
    [ERROR_PART, turn.error ?? ""],
  ];
  known.set(turn, parts);
  return parts;
}

function promptText(turn: Turn): string {
  const message = describeMessage(turn.prompt, turn);
  return message ? shownText(message.body ?? "") : turn.prompt;
}

function partsOfItem({ index, content, shortened }: TurnItem): Part[] {
  const part = partOf(index);
  switch (content.type) {
    case "reply":
    case "thinking":
      return [[part, content.text.length > MAX_MARKDOWN ? lastFrames(content.text) : shownText(content.text)]];
    case "output":
      return [
        [part, lastFrames(content.text)],
        [partOf(index, "tail"), shortened?.tail?.text ?? ""],
      ];
    case "message":
    case "notice":
      return [[part, content.text]];
    case "tool": {
      const { name, summary } = callWords(content);
      return [
        [partOf(index, "name"), name],
        [partOf(index, "summary"), summary],
        [partOf(index, "input"), detailText(content.input, content.format)],
        [part, lastFrames(content.output)],
      ];
    }
    case "approval":
      return [[part, detailText(content.detail, content.format)]];
    case "questions":
      return content.questions.map(({ text }, place) => [
        `${part} ${place}`,
        `${text} ${content.answers[place]?.join(", ") ?? ""}`,
      ]);
  }
}
