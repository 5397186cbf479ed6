import type { Side } from "../../api/generated";

/** `path` is from the folder, or absolute already. */
export function absolutePath(folder: string, path: string): string {
  const isWindows = !folder.startsWith("/");
  if (isWindows ? /^([/\\]|[a-z]:)/i.test(path) : path.startsWith("/")) return path;
  return isWindows
    ? `${folder.replace(/\\$/, "")}\\${path.replaceAll("/", "\\")}`
    : `${folder.replace(/\/$/, "")}/${path}`;
}

/** The folder, with its last slash, and the name. */
export function splitPath(path: string): [folder: string, name: string] {
  const start = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1;
  return [path.slice(0, start), path.slice(start)];
}

/** What an `<img>` can show the file from. There an SVG runs and loads nothing. */
export function imageSource(path: string, content: Side | undefined): string | undefined {
  if (content?.type === "image") return `data:${content.image.mediaType};base64,${content.image.data}`;
  if (content?.type !== "text" || !/\.svg$/i.test(path)) return undefined;
  return `data:image/svg+xml,${encodeURIComponent(content.text)}`;
}
