// Where the address of a link or an image leads.

import { createContext } from "react";
import { type FilePlace, fromAddress, isPlausible, parsePlace } from "../files/mentions";
import { splitPath } from "../files/paths";

/** The path of the file that the Markdown is from. Nothing for what an agent said. */
export const SourceFile = createContext<string | undefined>(undefined);

export function webAddress(address: string): URL | undefined {
  return /^(https?|ircs?|mailto|xmpp):/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

/** In a file a path is from that file's folder, or after a slash from the project's, as on GitHub. */
export function placeAt(address: string, sourceFile: string | undefined): FilePlace | undefined {
  if (webAddress(address)) return undefined;
  const place = parsePlace(address.replace(/\?[^#]*/, "").replace(/#(?!L\d).*/, ""));
  const path = fromAddress(place.path);
  if (!isPlausible(path)) return undefined;
  if (sourceFile === undefined || address.startsWith("file:")) return { ...place, path };
  return { ...place, path: path.startsWith("/") ? `.${path}` : splitPath(sourceFile)[0] + path };
}
