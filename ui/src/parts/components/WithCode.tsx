import { createElement, Fragment } from "react";

/** Plain text, but for what stands between backticks, such as the command that mends a problem. */
export function WithCode({ text }: { text: string }) {
  const parts = text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? createElement("code", null, part) : part));
  return createElement(Fragment, null, ...parts);
}
