import mermaid from "mermaid";
import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { CopyButton } from "../CopyButton";
import frame from "./CodeBlock.module.css";
import styles from "./Markdown.module.css";

const DARK = matchMedia("(prefers-color-scheme: dark)");
/** Kept so that a diagram has its height at once when it is scrolled back to. */
const MOST_KEPT = 30;

interface Picture {
  address: string;
  width: number;
  height: number;
}

const kept = new Map<string, Picture>();

/** A Mermaid diagram. It is shown as an image, in which nothing can run, load or lead anywhere. */
export default function Diagram({ code, source }: { code: string; source: ReactNode }) {
  const theme = useSyncExternalStore(followTheme, () => (DARK.matches ? "dark" : "default"));
  const key = `${theme} ${code}`;
  const [made, setMade] = useState<{ key: string; picture?: Picture }>();
  const picture = made?.key === key ? made.picture : kept.get(key);

  useEffect(() => {
    let wanted = true;
    const show = (picture?: Picture) => wanted && setMade({ key, picture });
    if (kept.has(key)) show(kept.get(key));
    else draw(key, code, theme).then(show, () => show());
    return () => {
      wanted = false;
    };
  }, [key, code, theme]);

  if (!picture) return source;
  return (
    <div className={frame.frame}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do */}
      <div className={styles.diagram} tabIndex={0}>
        <img
          src={picture.address}
          alt={`Diagram: ${code}`}
          width={picture.width}
          height={picture.height}
          // Any smaller, and its words could not be read.
          style={{ minWidth: picture.width * 0.7 }}
          onError={() => setMade({ key })}
        />
      </div>
      <CopyButton label="Copy the diagram’s source" text={code} />
    </div>
  );
}

async function draw(key: string, code: string, theme: "dark" | "default"): Promise<Picture> {
  const { svg, width, height } = await mermaid.render("diagram", code, { config: { theme, securityLevel: "strict" } });
  const picture = { address: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
  kept.set(key, picture);
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
  return picture;
}

function followTheme(changed: () => void) {
  DARK.addEventListener("change", changed);
  return () => DARK.removeEventListener("change", changed);
}
