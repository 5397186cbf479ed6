import { useEffect, useState } from "react";
import { keep, keptAt, useKept } from "../parts/drafts/kept";
import type { Comment } from "./comments";
import { Reader } from "./reader";
import type { Listing } from "./useListing";

/** For each viewed file, the version that was viewed. */
type Viewed = Record<string, string>;

const NONE: Viewed = {};

/** The diffs of a listing, and the marks that they were viewed, which are kept at `key`. `isFixed`: no file can change. */
export function useReads({ files, load }: Listing, key: string, isFixed: boolean, comments: Comment[]) {
  const [viewed, setViewed] = useKept(key, NONE);
  const [, setRound] = useState(0);
  const [reader] = useState(
    () =>
      new Reader((path, version, differs) => {
        if (!differs) return;
        setRound((count) => count + 1);
        if (version) unmark((each, seen) => each === path && seen !== version);
      }),
  );

  function unmark(goes: (path: string, version: string) => boolean) {
    const marks = Object.entries(keptAt<Viewed>(key) ?? NONE);
    const left = marks.filter((mark) => !goes(...mark));
    if (left.length < marks.length) keep(key, left.length > 0 ? Object.fromEntries(left) : undefined);
  }

  useEffect(() => {
    reader.readWith(load);
    return () => reader.readWith(undefined);
  }, [reader, load]);
  useEffect(() => {
    const listed = new Set(files.map(({ path }) => path));
    unmark((path) => !listed.has(path));
    const marked = [...comments.map(({ path }) => path), ...Object.keys(viewed)];
    reader.watch(isFixed ? [] : marked.filter((path) => listed.has(path)));
  }, [reader, files, viewed, isFixed, comments]);

  function mark(path: string, on: boolean) {
    const version = reader.reads.get(path)?.loaded?.diff.version;
    if (!on) unmark((each) => each === path);
    else if (version) setViewed((all) => ({ ...all, [path]: version }));
  }

  return { reader, viewed, mark };
}
