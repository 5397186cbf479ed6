import type { FileDiff, Side } from "../../api/generated";

/** What changed about a file that its lines do not show, or show only to a careful eye. */
export function factsOf({ old, new: fresh, oldMode, newMode }: FileDiff): string[] {
  const facts: string[] = [];
  if (old.type === "absent" && fresh.type === "absent") return facts;
  const isEmpty = (side: Side) => side.type === "text" && side.text === "";
  if (old.type === "absent") facts.push(isEmpty(fresh) ? "New empty file" : "New file");
  if (fresh.type === "absent") facts.push(isEmpty(old) ? "Deleted empty file" : "Deleted");
  if (oldMode && newMode && oldMode !== newMode) facts.push(`Mode ${oldMode} → ${newMode}`);
  if (old.type === "text" && fresh.type === "text") {
    const [before, after] = [endingsOf(old.text), endingsOf(fresh.text)];
    if (before && after && before !== after) facts.push(`Line endings ${before} → ${after}`);
  }
  return facts;
}

function endingsOf(text: string): string {
  return [/(^|[^\r])\n/.test(text) && "LF", text.includes("\r\n") && "CRLF"].filter(Boolean).join(" and ");
}
