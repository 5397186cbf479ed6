import { count } from "../../parts/lib/format";
import type { Step } from "./rows";
import { type Kind, kindOf } from "./words";

type Problem = "failed" | "denied" | "interrupted";

/** What some finished steps did, and what went wrong. Each call counts in only one of the two. */
export function tally(steps: Step[]): { done: string[]; problems: string[] } {
  const done = new Map<Kind, Set<string | number>>();
  const problems = new Map<Problem, string[]>();
  const note = (problem: Problem, noun: string) => problems.set(problem, [...(problems.get(problem) ?? []), noun]);

  for (const { item, approvals } of steps) {
    const { content } = item;
    if (content.type === "approval" && content.state === "denied") note("denied", "request");
    if (content.type !== "tool") continue;
    const kind = kindOf(content);
    if (approvals.some(({ state }) => state === "denied")) note("denied", kind.noun);
    else if (content.state === "failed" || content.state === "interrupted") note(content.state, kind.noun);
    else {
      const subjects = kind.byFile && content.summary ? content.summary.split(", ") : [item.index];
      done.set(kind, new Set([...(done.get(kind) ?? []), ...subjects]));
    }
  }
  return {
    done: [...done].map(([kind, subjects]) => kind.did(subjects.size)),
    problems: [...problems].map(([problem, [noun = "call", ...others]]) => {
      return `${count(others.length + 1, others.every((other) => other === noun) ? noun : "call")} ${problem}`;
    }),
  };
}
