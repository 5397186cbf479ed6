import type { ReactNode } from "react";

interface Props {
  title: ReactNode;
  size: number;
  action?: ReactNode;
  children: ReactNode;
}

/** One kind of thing in a list of effects. Absent if there is none of it. */
export function Group({ title, size, action, children }: Props) {
  if (size === 0) return null;
  return (
    <section>
      <header>
        <h3>{title}</h3>
        {action}
      </header>
      {children}
    </section>
  );
}
