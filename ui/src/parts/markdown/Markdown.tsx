import { memo, useDeferredValue } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import remarkMath from "remark-math";
import remend from "remend";
import { Boundary } from "../components/Boundary";
import { remarkAlerts } from "./alerts";
import { Fenced, Inline, StreamEnd } from "./Code";
import { Link } from "./Link";
import styles from "./Markdown.module.css";
import { remarkTex } from "./texSyntax";

/** Text from an agent. HTML in it stays text, and nothing in it loads by itself. */
export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }) {
  // Parsing a long reply must not hold up typing.
  const settled = useDeferredValue(text);
  return (
    <div className={styles.markdown} dir="auto">
      {/* Thousands of nested quotes or lists overflow the parser's stack. */}
      <Boundary fallback={<pre>{text}</pre>}>
        <Parsed text={settled} streaming={streaming} />
      </Boundary>
    </div>
  );
}

const PLUGINS: Options["remarkPlugins"] = [
  remarkGfm,
  [remarkMath, { singleDollarTextMath: false }],
  remarkTex,
  remarkAlerts,
];

const Parsed = memo(({ text, streaming }: { text: string; streaming: boolean }) => {
  const whole = streaming ? remend(text, { linkMode: "text-only", katex: false }) : text;
  return (
    <StreamEnd value={streaming ? whole.trimEnd().length : Number.POSITIVE_INFINITY}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={components}>
        {whole}
      </ReactMarkdown>
    </StreamEnd>
  );
});

const components: Components = {
  a: ({ href, children }) => <Link address={href}>{children}</Link>,
  img: ({ src, alt }) => <Link address={src}>{alt ? `Image: ${alt}` : "Image"}</Link>,
  input: ({ checked }) => <input type="checkbox" checked={Boolean(checked)} disabled aria-label="Done" />,
  pre: Fenced,
  code: Inline,
  table: ({ children }) => (
    <div className={styles.table}>
      <table>{children}</table>
    </div>
  ),
};
