import { type ComponentProps, useLayoutEffect, useRef } from "react";
import { Coloured } from "./Coloured";
import styles from "./Tail.module.css";

const NEAR_END_PX = 8;

/** Output that stays at the last line, unless the user has scrolled up. */
export function Tail({ text, withoutLinks }: ComponentProps<typeof Coloured>) {
  const view = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (text && view.current && isAtEnd.current) view.current.scrollTop = view.current.scrollHeight;
  }, [text]);
  return (
    <pre
      ref={view}
      className={styles.output}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      <Coloured text={text} withoutLinks={withoutLinks} />
    </pre>
  );
}
