import { memo, useDeferredValue } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { Boundary } from "../components/Boundary";
import { CodeBlock } from "./CodeBlock";
import { Link } from "./Link";
import styles from "./Markdown.module.css";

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

const Parsed = memo(({ text, streaming }: { text: string; streaming: boolean }) => (
  <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
    {streaming ? remend(text, { linkMode: "text-only" }) : text}
  </ReactMarkdown>
));

const components: Components = {
  a: ({ href, children }) => <Link address={href}>{children}</Link>,
  img: ({ src, alt }) => <Link address={src}>{alt ? `Image: ${alt}` : "Image"}</Link>,
  input: ({ checked }) => <input type="checkbox" checked={Boolean(checked)} disabled aria-label="Done" />,
  pre: ({ node }) => {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    const language = /language-(\S+)/.exec(String(code.properties.className))?.[1];
    return <CodeBlock code={text.replace(/\n$/, "")} language={language} />;
  },
  table: ({ children }) => (
    <div className={styles.table}>
      <table>{children}</table>
    </div>
  ),
};
