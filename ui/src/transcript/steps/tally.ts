import { count } from "../../parts/lib/format";
import type { ApprovalItem, Step } from "./rows";
import { type Kind, kindOf, type Tool } from "./words";

/** Of these, only "not run" is no problem. */
type Outcome = "failed" | "denied" | "interrupted" | "not run";

/** Whether the turn ended while the call still waited for its approval. A subagent's call has run by then. */
export function neverRan({ state, progress }: Tool, approvals: ApprovalItem[]): boolean {
  const isUnanswered = approvals.length > 0 && approvals.every((approval) => approval.state === "withdrawn");
  return isUnanswered && (state === "interrupted" || state === "failed") && !progress?.length;
}

/** What some finished steps did, and what went wrong. Each call counts in only one of the two. */
export function tally(steps: Step[]): { done: string[]; problems: string[] } {
  const done = new Map<Kind, Set<string | number>>();
  const others = new Map<Outcome, string[]>();
  const note = (outcome: Outcome, noun: string) => others.set(outcome, [...(others.get(outcome) ?? []), noun]);

  for (const { item, approvals } of steps) {
    const { content } = item;
    if (content.type === "approval" && content.state === "denied") note("denied", "request");
    if (content.type !== "tool") continue;
    const kind = kindOf(content);
    if (approvals.some(({ state }) => state === "denied")) note("denied", kind.noun);
    else if (neverRan(content, approvals)) note("not run", kind.noun);
    else if (content.state === "failed" || content.state === "interrupted") note(content.state, kind.noun);
    else {
      const subjects = kind.byFile && content.summary ? content.summary.split(", ") : [item.index];
      done.set(kind, new Set([...(done.get(kind) ?? []), ...subjects]));
    }
  }
  const told = (areProblems: boolean) =>
    [...others]
      .filter(([outcome]) => (outcome !== "not run") === areProblems)
      .map(([outcome, [noun = "call", ...rest]]) => {
        return `${count(rest.length + 1, rest.every((other) => other === noun) ? noun : "call")} ${outcome}`;
      });
  return {
    done: [...[...done].map(([kind, subjects]) => kind.did(subjects.size)), ...told(false)],
    problems: told(true),
  };
}
