// A thread's title: the few words of its first prompt that tell it from the others.

import type { AgentKind } from "../../api/generated";
import { AGENTS } from "../agents/kinds";

const MOST_CHARACTERS = 40;
/** One character can carry any number of marks, and the engine refuses a prompt whose title is too long. */
const MOST_CODE_POINTS = 400;
/** A prompt can be a pasted log. */
const READ_CHARACTERS = 2000;

const GREETING = /^(?:hi|hey|hello|ok|okay|so|now|well)(?: there| claude| codex)?[,!.:]+\s*/i;
const COURTESY =
  /^(?:please|pls|kindly|(?:can|could|would|will) (?:you|we)|i(?: would|['’]d) like (?:you )?to|i (?:want|need) (?:you )?to|we (?:need to|should)|help me(?: to)?|let['’]s|go ahead and),?\s+/i;
const THANKS = /(?:,? (?:please|for me|thanks|thank you))+$/i;
/** A title that was cut does not end on one of these. */
const LOOSE_END =
  /(?:[\s,;:]+(?:a|an|the|and|or|but|so|to|of|in|on|at|for|with|from|by|that|which|when|is|are|it))*[\s,;:、，(]*$/i;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc)|^\d+)[.?!؟।](?:\s|$)|[。？！]/;

/** Undefined if the prompt has no words. A script keeps its first line as it is. */
export function titleFor(prompt: string, agent: AgentKind): string | undefined {
  const lines = prompt
    .trimStart()
    .slice(0, READ_CHARACTERS)
    .split("\n")
    .map((line) => line.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim())
    .filter(Boolean);
  const [first] = lines;
  if (!first) return undefined;
  if (AGENTS[agent].runsScripts) return shorten(lines.find((line) => !line.startsWith("#!")) ?? first, (head) => head);
  const telling = lines.map(gist).find((line) => /[\p{L}\p{N}]/u.test(line)) ?? first;
  return shorten(telling, (head) => head.replace(LOOSE_END, "") || head);
}

function gist(line: string): string {
  if (line.startsWith("```")) return "";
  const plain = line.replace(/^(?:#+|[-*>]|\d+[.)]) |`/g, "").replace(/(?<=^| )@(?:\S*\/)?(?=[^\s/])/g, "");
  let rest = plain;
  while (GREETING.test(rest) || COURTESY.test(rest)) rest = rest.replace(GREETING, "").replace(COURTESY, "");
  const [sentence = ""] = rest.split(SENTENCE_END);
  const words = sentence.replace(THANKS, "").replace(/[\s:,.?!]+$/, "");
  // What stood in the middle of a sentence now begins one. A name such as `useState` or `a.ts` keeps its case.
  return rest === plain ? words : words.replace(/^\p{Ll}(?=\p{Ll}*(?: |$))/u, (letter) => letter.toUpperCase());
}

/** Cuts between words, also in a script that has no spaces, and never inside a character. */
function shorten(text: string, tidy: (head: string) => string): string {
  const characters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  const most = [...characters.slice(0, MOST_CHARACTERS).join("")].slice(0, MOST_CODE_POINTS).join("").length;
  if (most === text.length) return text;
  const space = text.lastIndexOf(" ", most);
  const word = new Intl.Segmenter(undefined, { granularity: "word" }).segment(text).containing(most)?.index ?? 0;
  const end = [space, word].find((place) => place > most / 2) ?? most;
  return `${tidy(text.slice(0, end).trimEnd())}…`;
}
