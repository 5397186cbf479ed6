import type { ComponentProps, KeyboardEvent, MouseEvent } from "react";

type Handlers = Pick<ComponentProps<"button">, "onClick" | "onKeyDown">;

/**
 * A button's handlers, deaf to the second click of a double click and to a key that is held down. By then the button
 * under the pointer, or with the focus, may be another one, which the user has not read.
 */
export function once({ onClick, onKeyDown }: Handlers): Handlers {
  return {
    onClick(event: MouseEvent<HTMLButtonElement>) {
      if (event.detail > 1) event.preventDefault();
      else onClick?.(event);
    },
    onKeyDown(event: KeyboardEvent<HTMLButtonElement>) {
      if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
      else onKeyDown?.(event);
    },
  };
}
