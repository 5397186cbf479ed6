/** The files in a paste. Any text beside them is left to the field. */
export async function pastedFiles(data: DataTransfer): Promise<File[]> {
  if (data.files.length > 0) return [...data.files];
  // Pasting text has to work also where the clipboard cannot be read.
  return data.getData("text/plain") ? readClipboard().catch(() => []) : readClipboard();
}

/** WebKitGTK leaves images out of the paste event, but lets the page read the clipboard during one. */
async function readClipboard(): Promise<File[]> {
  const type = "image/png";
  const items = (await navigator.clipboard.read()).filter(({ types }) => types.includes(type));
  return Promise.all(items.map(async (item) => new File([await item.getType(type)], "Pasted image", { type })));
}
