import { useState } from "react";
import type { Item, ThreadId, TurnId, TurnItem } from "../../api/generated";
import { useCall } from "../../api/useCall";

/** An item with what it takes to read all of it. */
export interface PlacedItem<Content extends Item> {
  threadId: ThreadId;
  turnId: TurnId;
  item: TurnItem & { content: Content };
}

/** The item's whole content, which is read once it is wanted if the item came shortened. */
export function useWholeItem<Content extends Item>({ threadId, turnId, item }: PlacedItem<Content>, wanted: boolean) {
  // An item that streamed comes shortened once its turn has ended, and what is open must stay on screen.
  const [seen, setSeen] = useState<TurnItem>();
  const isCurrent = seen !== undefined && seen.revision >= item.revision;
  const isMissing = item.shortened && wanted && !isCurrent;
  const { result, error, reload } = useCall("item/read", isMissing ? { threadId, turnId, index: item.index } : null);
  const fresh = item.shortened ? result : item;
  if (fresh && fresh !== seen) setSeen(fresh);
  const whole = fresh ?? (isCurrent || wanted ? seen : undefined);
  return { content: whole?.content as Content | undefined, error, reload };
}
