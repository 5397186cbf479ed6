// Hands the stretches of a Markdown text that may name files to `WithFiles`.

import type { ExtraProps } from "react-markdown";
import { findMentions } from "../files/mentions";
import { WithFiles } from "../files/WithFiles";

type Element = NonNullable<ExtraProps["node"]>;

/** Markdown itself never makes one. */
export const MENTIONS_TAG = "data";

export function rehypeMentions() {
  return wrapMentions;
}

function wrapMentions(parent: Element) {
  const isCode = parent.tagName === "code";
  const isFormula = isCode && parent.properties.className !== undefined;
  if (parent.tagName === "a" || parent.tagName === "pre" || isFormula) return;
  parent.children.forEach((child, index) => {
    if (child.type === "element") wrapMentions(child);
    if (child.type !== "text" || !(isCode || findMentions(child.value).length > 0)) return;
    parent.children[index] = { type: "element", tagName: MENTIONS_TAG, properties: { isCode }, children: [child] };
  });
}

export function MentionsIn({ node }: ExtraProps) {
  const child = node?.children[0];
  return child?.type === "text" && <WithFiles text={child.value} mayBeName={node?.properties.isCode === true} />;
}
