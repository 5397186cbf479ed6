import type { ReactNode } from "react";
import { openInEditor, openLink } from "../../api/backend";
import { LOCAL } from "../../api/computers";
import { computerOf } from "../../api/threadIds";
import { attempt } from "../refusals/attempt";
import { useSelectedThread } from "../threads/store";
import styles from "./Markdown.module.css";

/**
 * Opens an address in the browser, or a path in the editor. It has no `href`, so nothing can take the window itself
 * there. Words that hide an address are followed by its host.
 */
export function Link({ address, children }: { address?: string; children: ReactNode }) {
  const thread = useSelectedThread();
  // A path in another computer's thread is not a file that the editor here could open.
  const folder = thread && computerOf(thread.id) === LOCAL ? thread.folder : undefined;
  if (!address || address.startsWith("#")) return children;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url && !folder) return children;

  const open = () =>
    url || !folder
      ? attempt("Could not open the link", () => openLink(address))
      : attempt("Could not open the file", () =>
          openInEditor(LOCAL, folder, decodeURIComponent(address.replace(/(#L.*|(:\d+)+)$/, ""))),
        );
  const bare = typeof children === "string" && [children, `mailto:${children}`, `http://${children}`].includes(address);
  return (
    <>
      {/* biome-ignore lint/a11y/useSemanticElements: an anchor could be dragged or opened in the window */}
      <span
        role="link"
        tabIndex={0}
        className={styles.link}
        title={address}
        onClick={open}
        onKeyDown={({ key }) => key === "Enter" && open()}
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
