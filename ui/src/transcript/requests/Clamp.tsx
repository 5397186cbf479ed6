import { ChevronsDownUp, ChevronsUpDown } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "../../parts/components/Button";
import { count } from "../../parts/lib/format";
import styles from "./requests.module.css";

/** Keeps what is to be approved short enough for its buttons to be in view, and says so when there is more. */
export function Clamp({ lines, children }: { lines: number; children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const [whole, setWhole] = useState(false);
  const [overflows, setOverflows] = useState(false);
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const sizes = new ResizeObserver(() => setOverflows(element.scrollHeight > element.clientHeight + 1));
    for (const watched of [element, ...element.children]) sizes.observe(watched);
    return () => sizes.disconnect();
  }, []);

  return (
    <div className={styles.clamp}>
      <div ref={box} data-whole={whole} tabIndex={overflows ? 0 : undefined}>
        {children}
      </div>
      {(overflows || whole) && (
        <Button
          look="link"
          small
          icon={whole ? ChevronsDownUp : ChevronsUpDown}
          aria-expanded={whole}
          onClick={() => setWhole(!whole)}
        >
          {whole ? "Show less" : lines > 1 ? `Show all ${count(lines, "line")}` : "Show all of it"}
        </Button>
      )}
    </div>
  );
}
