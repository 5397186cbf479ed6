import type { CustomContainerComponentProps } from "virtua";

/** A virtual list's wrapper. With a plain `div` between them, WebKit does not take a tree's items for a tree. */
export function Presentational({ style, children, ref }: CustomContainerComponentProps) {
  return (
    <div ref={ref} style={style} role="presentation">
      {children}
    </div>
  );
}
