import { type ReactNode, use } from "react";
import { computerOf } from "../../api/threadIds";
import { FileLink } from "../files/FileLink";
import { fromAddress } from "../files/mentions";
import { useFiles } from "../files/useFiles";
import { openAddress } from "../ports/open";
import { useSelection } from "../threads/store";
import { placeAt, SourceFile, webAddress } from "./addresses";
import styles from "./Markdown.module.css";

/**
 * Opens an address in the browser, or a file that exists in the viewer. It has no `href`, so nothing can take the
 * window itself there. Words that hide an address are followed by its host.
 */
export function Link({ address = "", children }: { address?: string; children: ReactNode }): ReactNode {
  const sourceFile = use(SourceFile);
  const place = placeAt(address, sourceFile);
  const [path] = useFiles(place ? [place.path] : []);
  if (path) return <FileLink place={{ ...place, path }}>{children}</FileLink>;
  const url = webAddress(address);
  const isToHeading = sourceFile !== undefined && address.startsWith("#");
  if (!url && !isToHeading) return children;

  function open(link: Element) {
    if (isToHeading) return showHeading(link, fromAddress(address.slice(1)));
    openAddress(computerOf(useSelection.getState().threadId ?? ""), address);
  }
  const bare = typeof children === "string" && [children, `mailto:${children}`, `http://${children}`].includes(address);
  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: an anchor could be dragged or opened in the window */}
      <span
        role="link"
        tabIndex={0}
        className={styles.link}
        title={address}
        onClick={({ currentTarget }) => open(currentTarget)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && open(currentTarget)}
      >
        {children}
      </span>
      {url && !bare && (
        <span className={styles.host} data-unsearched>
          {" "}
          ({url.host || url.pathname})
        </span>
      )}
    </>
  );
}

function showHeading(link: Element, anchor: string) {
  const lettersOf = (words: string) => words.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const headings = link.closest(`.${styles.markdown}`)?.querySelectorAll("h1, h2, h3, h4, h5, h6") ?? [];
  [...headings].find(({ textContent }) => lettersOf(textContent) === lettersOf(anchor))?.scrollIntoView();
}
