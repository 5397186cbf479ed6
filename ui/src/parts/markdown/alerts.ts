import type { Nodes } from "mdast";
import { capitalize } from "../lib/format";

const MARKER = /^\[!(note|tip|important|warning|caution)\][ \t]*(?:\r?\n|$)/i;

/** Makes GitHub's alerts of the quotes that begin with `[!NOTE]` or one of its kin. */
export function remarkAlerts() {
  return markAlerts;
}

function markAlerts(node: Nodes) {
  if (!("children" in node) || node.type === "paragraph") return;
  node.children.forEach(markAlerts);
  const first = node.children[0];
  if (node.type !== "blockquote" || first?.type !== "paragraph") return;
  const [words, next] = first.children;
  const marker = words?.type === "text" && MARKER.exec(words.value);
  if (!marker) return;
  const kind = String(marker[1]).toLowerCase();
  words.value = words.value.slice(marker[0].length);
  if (next?.type === "break" && !words.value) first.children.splice(1, 1);
  if (first.children.length === 1 && !words.value) node.children.shift();
  node.children.unshift({ type: "paragraph", children: [{ type: "text", value: capitalize(kind) }] });
  node.data = { hName: "div", hProperties: { role: "note", dataAlert: kind } };
}
