// The host carries a terminal's bytes in base64.

export function fromBase64(data: string): Uint8Array {
  const binary = atob(data);
  const bytes = new Uint8Array(binary.length);
  // `Uint8Array.from` is many times slower, and a flood of output comes through here.
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** The text's UTF-8, a character for each byte, as `btoa` takes it. */
export function toBinary(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
}
