import type { NewImage } from "../../api/generated";

export interface Attachment {
  key: number;
  name: string;
  /** A data URL. */
  source: string;
}

const MEDIA_TYPES = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
]);

/** For a file picker's filter. */
export const ACCEPTED_IMAGES = [...new Set(MEDIA_TYPES.values())].join();

/** Undefined unless the path has the name of an image. */
export function mediaTypeOf(path: string): string | undefined {
  return MEDIA_TYPES.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}

let attached = 0;

export function readAttachment(file: File): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ key: ++attached, name: file.name, source: String(reader.result) });
    reader.onerror = () => reject(new Error(`could not read ${file.name}; check that it is still there`));
    reader.readAsDataURL(file);
  });
}

export function toNewImage({ source }: Attachment): NewImage {
  return { data: source.slice(source.indexOf(",") + 1) };
}
