// The images of prompts that have not been sent. Their bytes are in IndexedDB, since one of them could use up the quota
// that all drafts share. A draft holds only their keys.

import { delMany, get, keys, set } from "idb-keyval";
import { create } from "zustand";
import type { ComputerId } from "../../api/backend";
import { call } from "../../api/calls";
import type { ImageId, NewImage } from "../../api/generated";
import { randomId } from "../lib/randomId";

export interface Attachment {
  key: string;
  name: string;
  /** Where a host has it, for as long as the window has no copy. */
  origin?: { computer: ComputerId; imageId: ImageId };
}

/** Data URLs, by key. */
const sources = new Map<string, Promise<string>>();

/** The keys of the images that could not be stored, and so go when the window closes. */
export const useUnstored = create<Record<string, true | undefined>>(() => ({}));

/** `source` is a data URL. */
export function attach(name: string, source: string): Attachment {
  const key = randomId();
  sources.set(key, Promise.resolve(source));
  store(key, source);
  return { key, name };
}

/** The images of a prompt that a host holds. They are copied when they are first read. */
export function attachStored(computer: ComputerId, ids: ImageId[]): Attachment[] {
  return ids.map((imageId, index) => ({ key: randomId(), name: `Image ${index + 1}`, origin: { computer, imageId } }));
}

/** A data URL. */
export function sourceOf(image: Attachment): Promise<string> {
  const known = sources.get(image.key);
  if (known) return known;
  const reading = read(image);
  sources.set(image.key, reading);
  reading.catch(() => sources.delete(image.key));
  return reading;
}

export async function toNewImage(image: Attachment): Promise<NewImage> {
  const source = await sourceOf(image);
  return { data: source.slice(source.indexOf(",") + 1) };
}

/** `wanted` is asked only once the stored keys are known, so that an image attached meanwhile stays. */
export async function forgetImagesExcept(wanted: () => Attachment[]) {
  const stored = await orElse(() => keys<string>(), []);
  const kept = new Set(wanted().map(({ key }) => key));
  for (const key of sources.keys()) if (!kept.has(key)) sources.delete(key);
  const unwanted = stored.filter((key) => !kept.has(key));
  if (unwanted.length > 0) await delMany(unwanted);
}

async function read({ key, name, origin }: Attachment): Promise<string> {
  const stored = await orElse(() => get<string>(key), undefined);
  if (stored) return stored;
  if (!origin) throw new Error(`“${name}” was not kept when the window closed. Remove it, and attach it again.`);
  const { mediaType, data } = await call("image/read", origin);
  const source = `data:${mediaType};base64,${data}`;
  store(key, source);
  return source;
}

async function store(key: string, source: string) {
  if (!(await orElse(() => set(key, source).then(() => true), false))) useUnstored.setState({ [key]: true });
}

/** Without IndexedDB, or with a full disk, images still last as long as the window. */
async function orElse<T>(use: () => Promise<T>, fallback: T): Promise<T> {
  try {
    return await use();
  } catch (error) {
    if ("indexedDB" in globalThis) console.warn("could not use the stored images", error);
    return fallback;
  }
}
