import { useRef } from "react";
import type { Comment } from "./comments";
import { groupComments, type Look, rowsOf, type Section } from "./rows";
import type { ListedFile } from "./useListing";

/** The path of the section for comments whose files are not listed. No file has it. */
const ELSEWHERE = "\0";

const NONE: Comment[] = [];

/** A section for each file. Only one that looks different gets new rows. */
export function useSections(
  files: ListedFile[],
  comments: Comment[],
  lookOf: (path: string) => Omit<Look, "file" | "comments">,
): Section[] {
  const known = useRef(new Map<string, Section>());
  const isListed = (path: string) => files.some((file) => file.path === path);
  const groups = groupComments(comments, ({ path }) => (isListed(path) ? path : ELSEWHERE));

  function sectionOf(path: string, file?: ListedFile): Section {
    const { read, folded, split, opened } = lookOf(path);
    const [old, comments] = [known.current.get(path), groups.get(path) ?? NONE];
    const isSame =
      old &&
      old.read === read &&
      old.folded === folded &&
      old.split === split &&
      old.opened === opened &&
      old.comments.length === comments.length &&
      old.comments.every((comment, index) => comment === comments[index]);
    if (isSame && old.file === file) return old;
    const look = { file, read, folded, split, opened, comments };
    const section = { ...look, path, rows: isSame && read ? old.rows : rowsOf(look) };
    known.current.set(path, section);
    return section;
  }

  const sections = files.map((file) => sectionOf(file.path, file));
  return groups.has(ELSEWHERE) ? [...sections, sectionOf(ELSEWHERE)] : sections;
}
