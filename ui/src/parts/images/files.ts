// Which files can go with a prompt. The limits are the engine's, and are checked here so that the user hears at once.

import { formatBytes } from "../lib/format";

export const MAX_IMAGES = 20;
const MAX_BYTES = 10_000_000;

/** By how a file's bytes begin, since its name can say anything. */
const SIGNATURES: [mediaType: string, start: RegExp][] = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF/],
  ["image/webp", /^RIFF.{4}WEBP/s],
];

/** For a file picker's filter. */
export const ACCEPTED_IMAGES = SIGNATURES.map(([mediaType]) => mediaType).join();

export function hasImageName(path: string): boolean {
  return /\.(png|jpe?g|gif|webp)$/i.test(path);
}

/** Gives a data URL, or throws why the file cannot be attached. */
export async function readImage(file: File): Promise<string> {
  const refusal = (why: string) => new Error(`“${file.name}” was not attached: ${why}.`);
  if (file.size > MAX_BYTES)
    throw refusal(`it is ${formatBytes(file.size)}, and an image can be ${formatBytes(MAX_BYTES)} at most`);
  const source = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(refusal("it could not be read. Check that it is still there"));
    reader.readAsDataURL(file);
  });
  const data = source.includes(",") ? source.slice(source.lastIndexOf(",") + 1) : "";
  const start = atob(data.slice(0, 16));
  const [mediaType] = SIGNATURES.find(([, signature]) => signature.test(start)) ?? [];
  if (!mediaType) throw refusal("it is not a PNG, JPEG, GIF or WebP image");
  return `data:${mediaType};base64,${data}`;
}
