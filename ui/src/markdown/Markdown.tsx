import { memo, type ReactNode, useDeferredValue } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { Boundary } from "../components/Boundary";
import { CodeBlock } from "./CodeBlock";
import styles from "./Markdown.module.css";

/** Text from an agent. HTML in it stays text, and nothing in it loads or navigates. */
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
  a: ({ href, children }) => <Reference address={href}>{children}</Reference>,
  img: ({ src, alt }) => <Reference address={src}>{alt ? `Image: ${alt}` : "Image"}</Reference>,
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

/** A link's words, then its address, which one click selects for copying. */
function Reference({ address, children }: { address?: string; children: ReactNode }) {
  if (!address || address.startsWith("#")) return children;
  const bare = typeof children === "string" && [children, `mailto:${children}`, `http://${children}`].includes(address);
  if (bare) return <span className={styles.address}>{children}</span>;
  return (
    <>
      {children} (<span className={styles.address}>{address}</span>)
    </>
  );
}
