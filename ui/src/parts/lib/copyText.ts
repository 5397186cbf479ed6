/** Call it during the click or the key press, also for a text that is still on its way: WebKit refuses any later. */
export async function copyText(text: string | Promise<string>) {
  if (typeof text === "string") return navigator.clipboard.writeText(text);
  const blob = text.then((arrived) => new Blob([arrived], { type: "text/plain" }));
  // The text's own failure comes first, and says more than the clipboard's.
  await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
}
