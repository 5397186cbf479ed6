import { expect, test } from "vitest";
import { folderName, formatBytes } from "./format";

test.each([
  [0, "0 B"],
  [999, "999 B"],
  [1500, "1.5 kB"],
  [999_900, "1 MB"],
  [52_400_000, "52 MB"],
  [5e9, "5 GB"],
  [1.2e12, "1.2 TB"],
])("%d bytes read as %s", (bytes, text) => expect(formatBytes(bytes)).toBe(text));

test.each([
  ["/code/app", "app"],
  ["C:\\code\\app", "app"],
  ["/", "/"],
])("%s is named %s", (path, name) => expect(folderName(path)).toBe(name));
