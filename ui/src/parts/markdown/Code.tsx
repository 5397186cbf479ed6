// What Markdown marks as code: code itself, formulas and diagrams.

import { type ComponentProps, createContext, lazy, type ReactNode, Suspense, use } from "react";
import type { ExtraProps } from "react-markdown";
import { Boundary } from "../components/Boundary";
import { CodeBlock } from "./CodeBlock";

const Diagram = lazy(() => import("./Diagram"));
const Formula = lazy(() => import("./Formula"));

/** In characters. Laying out a longer one would stall the window. */
const MAX_DRAWN = 20_000;

/** Where a text that still streams ends. A block that reaches so far may be only half there. */
export const StreamEnd = createContext(Number.POSITIVE_INFINITY);

type Node = NonNullable<ExtraProps["node"]>;

export function Fenced({ node }: ExtraProps) {
  const streamEnd = use(StreamEnd);
  const inner = node?.children[0];
  if (inner?.type !== "element") return null;
  const code = textOf(inner).replace(/\n$/, "");
  const language = /language-([^\s,]+)/.exec(String(inner.properties.className))?.[1];
  const source = <CodeBlock code={code} language={language} />;
  if (language !== "mermaid" && language !== "math") return source;
  if ((node?.position?.end.offset ?? 0) >= streamEnd || code.length > MAX_DRAWN) return source;
  return (
    <div data-unsearched>
      <OnceLoaded source={source}>
        {language === "math" ? <Formula tex={code} display source={source} /> : <Diagram code={code} source={source} />}
      </OnceLoaded>
    </div>
  );
}

export function Inline({ node, className, children }: ComponentProps<"code"> & ExtraProps) {
  if (!node || !className?.includes("language-math")) return <code>{children}</code>;
  const tex = textOf(node);
  const source = <code data-unsearched>{tex}</code>;
  if (tex.length > MAX_DRAWN) return source;
  return (
    <OnceLoaded source={source}>
      <Formula tex={tex} display={className.includes("math-display")} source={source} />
    </OnceLoaded>
  );
}

function OnceLoaded({ source, children }: { source: ReactNode; children: ReactNode }) {
  return (
    <Boundary fallback={source}>
      <Suspense fallback={source}>{children}</Suspense>
    </Boundary>
  );
}

function textOf({ children }: Node): string {
  return children.map((child) => (child.type === "text" ? child.value : "")).join("");
}
