import { useState } from "react";
import type { Item } from "../../api/generated";
import { Coloured } from "../../parts/output/Coloured";
import { partOf } from "../found";
import { Output, ShowBetween } from "./Output";
import { type PlacedItem, useWholeItem } from "./useWholeItem";
import { NotLoaded } from "./Whole";

/** What a script printed. If it came shortened, the lines in between are read when they are asked for. */
export function ProgramOutput(placed: PlacedItem<Extract<Item, { type: "output" }>>) {
  const [isOpen, setOpen] = useState(false);
  const { content, error, reload } = useWholeItem(placed, isOpen);
  const { item } = placed;
  const part = partOf(item.index);
  const open = () => setOpen(true);
  const problem = error && <NotLoaded item={item} error={error} onRetry={reload} />;
  if (content) {
    return (
      <>
        <Output text={content.text} styled={content.styled} part={part} startsOpen={isOpen} onOpen={open} />
        {problem}
      </>
    );
  }
  const [head, tail] = [item.content, item.shortened?.tail];
  return (
    <div>
      <pre data-part={part}>
        <Coloured text={head.styled ?? head.text} />
      </pre>
      {problem || <ShowBetween busy={isOpen} onClick={open} />}
      <pre data-part={partOf(item.index, "tail")}>
        <Coloured text={tail?.styled ?? tail?.text ?? ""} />
      </pre>
    </div>
  );
}
