const FENCED = /^[ \t>]*(`{3,}|~{3,})[ \t]*([^\s`]*)[^\n`]*\n([\s\S]*?)(?:^[ \t>]*\1[`~]*[ \t]*$|(?![\s\S]))/.source;
const IN_BACKTICKS = /(?<ticks>`{1,2})([^\n]{1,1000}?)\k<ticks>/.source;
const FORMULA = /\$\$[^`]{1,2000}?\$\$|\\\([^`]{1,2000}?\\\)|\\\[\s[^`]{1,2000}?\\\]/.source;
const IN_DOLLARS = /\B\$(?!\s)[^$`\n]{0,500}[^$`\s]\$(?![\w$])/.source;
const ESCAPED = /\\([!-/:-@[-`{-~])/.source;
const LINK = /!?\[([^[\]\n]*)\]\([^()\n]*\)/.source;
const LINE_MARKS = /^[ \t]*(?:>[ \t]?|#{1,6} |[-*+] (?:\[[ xX]\] )?|\d+[.)] )+|^[-|:= ]{3,}$/.source;
const EMPHASIS = /\*{1,3}(?=[^\s*])|\b\*{1,3}|\*{2,3}|~~|\b_{1,2}(?=[^\s_])|_{1,2}\b/.source;
const MARKUP = new RegExp(
  [FENCED, IN_BACKTICKS, FORMULA, IN_DOLLARS, ESCAPED, LINK, LINE_MARKS, EMPHASIS].join("|"),
  "gm",
);

/**
 * Very nearly the words that Markdown shows, without its formulas and diagrams. It is for searching thousands of
 * replies, which the real parser would take seconds over.
 */
export function shownText(markdown: string): string {
  return markdown.replace(MARKUP, (_all, _fence, language, block, _ticks, code, escaped, label) => {
    if (block !== undefined) return language === "mermaid" || language === "math" ? "" : block;
    return code ?? escaped ?? (label ? shownText(label) : "");
  });
}
