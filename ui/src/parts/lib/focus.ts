/** Puts the focus where the user's next move is to type. */
export function focusComposer() {
  document.querySelector<HTMLElement>("[data-resting-focus]")?.focus();
}

export function focusAtEnd(field: HTMLTextAreaElement | null) {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}
