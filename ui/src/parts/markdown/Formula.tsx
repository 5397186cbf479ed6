import { type ReactNode, useCallback, useMemo } from "react";
import temml from "temml";
import "temml/dist/Temml-Local.css";
import styles from "./Markdown.module.css";

/** In ems and in points: the most that a formula may ask for as a size. */
const MAX_SIZE: [number, number] = [20, 200];

/** TeX as MathML, which the browser lays out. */
export default function Formula({ tex, display, source }: { tex: string; display: boolean; source: ReactNode }) {
  const drawn = useMemo(() => draw(tex, display), [tex, display]);
  const show = useCallback((place: HTMLElement | null) => void (drawn && place?.replaceChildren(drawn)), [drawn]);
  if (!drawn) return source;
  return <span ref={show} className={styles.formula} data-display={display} data-unsearched dir="ltr" />;
}

function draw(tex: string, displayMode: boolean): Element | undefined {
  const holder = document.createElement("span");
  try {
    temml.render(tex, holder, { displayMode, throwOnError: true, maxSize: MAX_SIZE });
  } catch {
    return undefined;
  }
  // `\label` and `\ref` must neither name a part of the page nor lead anywhere.
  for (const element of holder.querySelectorAll("[id], [href]")) {
    element.removeAttribute("id");
    element.removeAttribute("href");
  }
  return holder;
}
