import type { ReactNode } from "react";
import { isLinkError } from "../../api/errors";
import type { ApiError, Item, TurnItem } from "../../api/generated";
import { Callout } from "../../parts/components/Callout";
import { Waiting } from "../../parts/components/Spinner";
import { formatBytes } from "../../parts/lib/format";
import { Refusal } from "../../parts/refusals/Refusal";
import { type PlacedItem, useWholeItem } from "./useWholeItem";

interface Props<Content extends Item> extends PlacedItem<Content> {
  children: (content: Content) => ReactNode;
}

/** For the inside of a fold. It draws an item only once it has all of it. */
export function Whole<Content extends Item>({ children, ...placed }: Props<Content>) {
  const { content, error, reload } = useWholeItem(placed, true);
  return (
    <>
      {content && children(content)}
      {!content && !error && <Waiting>{`Loading the full text (${sizeOf(placed.item)})…`}</Waiting>}
      {error && <NotLoaded item={placed.item} error={error} onRetry={reload} />}
    </>
  );
}

export function NotLoaded({ item, error, onRetry }: { item: TurnItem; error: ApiError; onRetry: () => void }) {
  if (!isLinkError(error)) return <Refusal error={error} onRetry={onRetry} />;
  return (
    <Callout tone="info" urgent>
      The full text ({sizeOf(item)}) loads once the link is back.
    </Callout>
  );
}

function sizeOf({ shortened }: TurnItem): string {
  return formatBytes(shortened?.bytes ?? 0);
}
