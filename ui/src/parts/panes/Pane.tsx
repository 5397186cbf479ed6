import { type ComponentProps, type CSSProperties, useRef } from "react";
import styles from "./Pane.module.css";
import { type Edge, Resizer, sizeVariable } from "./Resizer";
import { type PaneName, usePaneWidths } from "./widths";

interface Props extends ComponentProps<"div"> {
  as?: "div" | "nav" | "section";
  name: PaneName;
  /** Without it the pane cannot be resized. */
  handle?: { label: string; edge: Edge };
}

/** Its class takes the size that the user chose from `--width` or `--height`, and holds it within the window's room. */
export function Pane({ as: Tag = "div", name, handle, className, children, ...rest }: Props) {
  const pane = useRef<HTMLDivElement>(null);
  const size = usePaneWidths((widths) => widths[name]);
  const style = { [sizeVariable(handle?.edge)]: size && `${size}px` } as CSSProperties;
  return (
    <Tag ref={pane} className={`${styles.pane} ${className}`} style={style} data-pane={name} {...rest}>
      {children}
      {handle && <Resizer pane={pane} {...handle} onResize={(now) => usePaneWidths.setState({ [name]: now })} />}
    </Tag>
  );
}
