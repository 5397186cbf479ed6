import type { Format } from "../../api/generated";
import { parseDiff } from "../../parts/diff/parse";
import { shownText } from "../../parts/markdown/shownText";

/** The words that a call's input or an approval's detail shows. */
export function detailText(text: string, format: Format): string {
  if (format !== "diff") return format === "plan" ? shownText(text) : text;
  return parseDiff(text)
    .flatMap(({ path, lines }) => [path, ...lines.map((line) => line.text)])
    .join("\n");
}
