import { lazy, memo, Suspense } from "react";
import styles from "./CodeBlock.module.css";
import { MAX_HIGHLIGHTED, SYNTAX } from "./syntax";

const Highlighted = lazy(() => import("./Highlighted"));

export const CodeBlock = memo(({ code, language }: { code: string; language?: string }) => (
  <pre className={styles.block} dir="ltr">
    <code className={SYNTAX}>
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
