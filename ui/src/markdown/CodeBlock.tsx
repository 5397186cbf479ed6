import { lazy, memo, Suspense } from "react";
import styles from "./CodeBlock.module.css";

// The grammars are a third of the page's size, and most threads open without needing them.
const Highlighted = lazy(() => import("./Highlighted"));

/** Longer code stays plain, since colouring it would stall the window. */
const MAX_HIGHLIGHTED = 30_000;

export const CodeBlock = memo(({ code, language }: { code: string; language?: string }) => (
  <pre className={styles.block} dir="ltr">
    <code>
      {language && code.length <= MAX_HIGHLIGHTED ? (
        <Suspense fallback={code}>
          <Highlighted code={code} language={language} />
        </Suspense>
      ) : (
        code
      )}
    </code>
  </pre>
));
