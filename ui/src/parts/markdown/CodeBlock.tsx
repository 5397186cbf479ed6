import { lazy, memo, Suspense } from "react";
import { CopyButton } from "../CopyButton";
import { WithFiles } from "../files/WithFiles";
import styles from "./CodeBlock.module.css";
import { MAX_HIGHLIGHTED, SYNTAX } from "./syntax";

const Highlighted = lazy(() => import("./Highlighted"));

export const CodeBlock = memo(({ code, language }: { code: string; language?: string }) => (
  <div className={styles.frame} dir="ltr">
    {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do */}
    <pre className={styles.block} tabIndex={0}>
      <code className={SYNTAX}>
        {language && code.length <= MAX_HIGHLIGHTED ? (
          <Suspense fallback={code}>
            <Highlighted code={code} language={language} />
          </Suspense>
        ) : (
          <WithFiles text={code} />
        )}
      </code>
    </pre>
    <CopyButton label="Copy the code" text={code} />
  </div>
));
