import { type ComponentProps, type CSSProperties, useRef } from "react";
import styles from "./Pane.module.css";
import { Resizer } from "./Resizer";
import { type PaneName, usePaneWidths } from "./widths";

interface Props extends ComponentProps<"div"> {
  as?: "div" | "nav" | "section";
  name: PaneName;
  /** Without it the pane cannot be resized. */
  handle?: { label: string; edge: "left" | "right" };
}

/** Its class takes the width that the user chose from `--width`, and holds it within what the window has room for. */
export function Pane({ as: Tag = "div", name, handle, className, children, ...rest }: Props) {
  const pane = useRef<HTMLDivElement>(null);
  const width = usePaneWidths((widths) => widths[name]);
  const style = { "--width": width && `${width}px` } as CSSProperties;
  return (
    <Tag ref={pane} className={`${styles.pane} ${className}`} style={style} data-pane={name} {...rest}>
      {children}
      {handle && <Resizer pane={pane} {...handle} onResize={(now) => usePaneWidths.setState({ [name]: now })} />}
    </Tag>
  );
}
