import { Fragment, type ReactNode, useMemo } from "react";
import { FileLink, type Reach } from "./FileLink";
import { findMentions, isPlausible, type Mention, parsePlace } from "./mentions";
import { useFiles } from "./useFiles";

/** Of a text with more, those at its start and at its end count. */
const MOST_MENTIONS = 600;
/** Tab skips the links of a text with more, or nobody could get past it. */
const MOST_TAB_STOPS = 20;

interface Props {
  text: string;
  /** Whether all of it may be one name, even with spaces or without an extension. */
  mayBeName?: boolean;
  reach?: Reach;
  /** Draws a stretch of the text. */
  draw?: (from: number, to: number) => ReactNode;
}

/** Text in which the names of existing files are links. It reads the same with and without them. */
export function WithFiles({ text, mayBeName, reach, draw = (from, to) => text.slice(from, to) }: Props): ReactNode {
  const mentions = useMemo(() => mentionsIn(text, mayBeName), [text, mayBeName]);
  const files = useFiles(mentions.map(({ path }) => path));
  const links: Mention[] = [];
  mentions.forEach((mention, index) => {
    const path = files[index];
    if (path && mention.start >= (links.at(-1)?.end ?? 0)) links.push({ ...mention, path });
  });
  return (
    <>
      {links.map((link, index) => (
        <Fragment key={link.start}>
          {draw(links[index - 1]?.end ?? 0, link.start)}
          <FileLink place={link} reach={reach ?? (links.length > MOST_TAB_STOPS ? "noTab" : "tab")}>
            {draw(link.start, link.end)}
          </FileLink>
        </Fragment>
      ))}
      {draw(links.at(-1)?.end ?? 0, text.length)}
    </>
  );
}

function mentionsIn(text: string, mayBeName = false): Mention[] {
  const mentions = findMentions(text);
  if (mentions.length > MOST_MENTIONS) mentions.splice(MOST_MENTIONS / 2, mentions.length - MOST_MENTIONS);
  if (mayBeName && isPlausible(text)) mentions.unshift({ start: 0, end: text.length, ...parsePlace(text) });
  return mentions;
}
