import { memo, useDeferredValue } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import remarkMath from "remark-math";
import remend from "remend";
import { Boundary } from "../components/Boundary";
import { SourceFile } from "./addresses";
import { remarkAlerts } from "./alerts";
import { Fenced, Inline, StreamEnd } from "./Code";
import { Image } from "./Image";
import { Link } from "./Link";
import styles from "./Markdown.module.css";
import { MENTIONS_TAG, MentionsIn, rehypeMentions } from "./mentions";
import { remarkTex } from "./texSyntax";

interface Props {
  text: string;
  streaming?: boolean;
  /** The path of the file that holds it. Its links and images are then from that file's folder. */
  file?: string;
}

/** Text from an agent or a file. HTML in it stays text, and nothing in it loads from the web. */
export function Markdown({ text, streaming = false, file }: Props) {
  // Parsing a long reply must not hold up typing.
  const settled = useDeferredValue(text);
  return (
    <div className={styles.markdown} dir="auto">
      {/* Thousands of nested quotes or lists overflow the parser's stack. */}
      <Boundary fallback={<pre>{text}</pre>}>
        <SourceFile value={file}>
          <Parsed text={settled} streaming={streaming} />
        </SourceFile>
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

/** The default takes `a.js:30` for an unknown protocol. No address is ever put in the page, so none needs cleaning. */
const keepAddress = (address: string) => address;

const Parsed = memo(({ text, streaming }: { text: string; streaming: boolean }) => {
  const whole = streaming ? remend(text, { linkMode: "text-only", katex: false }) : text;
  return (
    <StreamEnd value={streaming ? whole.trimEnd().length : Number.POSITIVE_INFINITY}>
      <ReactMarkdown
        remarkPlugins={PLUGINS}
        rehypePlugins={[rehypeMentions]}
        urlTransform={keepAddress}
        components={components}
      >
        {whole}
      </ReactMarkdown>
    </StreamEnd>
  );
});

const components: Components = {
  a: ({ href, children }) => <Link address={href}>{children}</Link>,
  img: ({ src, alt }) => <Image address={src} alt={alt} />,
  [MENTIONS_TAG]: MentionsIn,
  input: ({ checked }) => <input type="checkbox" checked={Boolean(checked)} disabled aria-label="Done" />,
  pre: Fenced,
  code: Inline,
  table: ({ children }) => (
    <div className={styles.table}>
      <table>{children}</table>
    </div>
  ),
};
