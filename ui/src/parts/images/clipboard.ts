/** The images in a paste. Undefined if it is text, which the field takes by itself. */
export function pastedImages(data: DataTransfer): Promise<File[]> | undefined {
  const files = [...data.files].filter(({ type }) => type.startsWith("image/"));
  if (files.length > 0) return Promise.resolve(files);
  return data.getData("text/plain") ? undefined : readClipboard();
}

/** WebKitGTK leaves images out of the paste event, but lets the page read the clipboard during one. */
async function readClipboard(): Promise<File[]> {
  const type = "image/png";
  const items = (await navigator.clipboard.read()).filter(({ types }) => types.includes(type));
  return Promise.all(items.map(async (item) => new File([await item.getType(type)], "Pasted image", { type })));
}
