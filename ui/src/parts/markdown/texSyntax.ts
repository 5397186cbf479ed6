// Maths within a line: `$x$`, `\(x\)` and `\[ x \]`. remark-math reads `$$`, but its rule for one dollar would take
// "$5 and $10" for a formula, and it does not know the brackets that models often write.

import type { Extension as TreeExtension } from "mdast-util-from-markdown";
import type { Code, Construct, State } from "micromark-util-types";
// It declares where the parser takes its extensions.
import type {} from "remark-parse";
import type { Processor } from "unified";

declare module "micromark-util-types" {
  interface TokenTypeMap {
    tex: "tex";
    texData: "texData";
  }
}

const codeOf = (sign: string) => sign.charCodeAt(0);
/** The parser gives line endings and tabs as negative codes, and the end of the text as null. */
const isLineEnding = (code: Code) => code !== null && code < -2;
const isSpace = (code: Code) => code === null || code <= codeOf(" ");
const isWordy = (code: Code) => code !== null && code > 0 && /[\w$]/.test(String.fromCharCode(code));

/** As in Pandoc: no space just inside either dollar, and no letter or digit just outside. */
const dollars: Construct = {
  previous: (code) => !isWordy(code),
  tokenize(effects, ok, nok) {
    let last: Code = null;
    const inside: State = (code) => {
      const isEnd = code === codeOf("$") && last !== codeOf("\\");
      if (code === null || isLineEnding(code) || code === codeOf("`") || (isEnd && isSpace(last))) return nok(code);
      if (last === null && isSpace(code)) return nok(code);
      effects.consume(code);
      last = code;
      return isEnd ? after : inside;
    };
    const after: State = (code) => {
      if (isWordy(code)) return nok(code);
      effects.exit("tex");
      return ok(code);
    };
    return (code) => {
      if (isWordy(this.previous)) return nok(code);
      effects.enter("tex");
      effects.consume(code);
      return inside;
    };
  },
};

const brackets: Construct = {
  tokenize(effects, ok, nok) {
    let closing: Code = null;
    let isEscaped = false;
    const opening: State = (code) => {
      if (code !== codeOf("(") && code !== codeOf("[")) return nok(code);
      closing = codeOf(code === codeOf("(") ? ")" : "]");
      effects.consume(code);
      // Without a space, `\[1\]` is how Markdown writes plain brackets.
      return (next) => (code === codeOf("[") && !isSpace(next) ? nok(next) : inside(next));
    };
    const inside: State = (code) => {
      if (code === null || code === codeOf("`")) return nok(code);
      if (isLineEnding(code)) {
        effects.exit("texData");
        return lineStart(code);
      }
      effects.consume(code);
      if (isEscaped && code === closing) {
        effects.exit("texData");
        effects.exit("tex");
        return ok;
      }
      isEscaped = !isEscaped && code === codeOf("\\");
      return inside;
    };
    const lineStart: State = (code) => {
      isEscaped = false;
      if (!isLineEnding(code)) {
        effects.enter("texData");
        return inside(code);
      }
      effects.enter("lineEnding");
      effects.consume(code);
      effects.exit("lineEnding");
      return lineStart;
    };
    return (code) => {
      effects.enter("tex");
      effects.enter("texData");
      effects.consume(code);
      return opening;
    };
  },
};

/** Makes the node that remark-math makes. */
const toTree: TreeExtension = {
  enter: {
    tex(token) {
      const source = this.sliceSerialize(token);
      const value = (source.startsWith("$") ? source.slice(1, -1) : source.slice(2, -2)).trim();
      const className = ["language-math", source.startsWith("\\[") ? "math-display" : "math-inline"];
      const data = { hName: "code", hProperties: { className }, hChildren: [{ type: "text" as const, value }] };
      this.enter({ type: "inlineMath", value, data }, token);
      this.buffer();
    },
  },
  exit: {
    tex(token) {
      this.resume();
      this.exit(token);
    },
  },
};

export function remarkTex(this: Processor) {
  const data = this.data();
  const text = { [codeOf("$")]: dollars, [codeOf("\\")]: brackets };
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), { text }];
  data.fromMarkdownExtensions = [...(data.fromMarkdownExtensions ?? []), toTree];
}
