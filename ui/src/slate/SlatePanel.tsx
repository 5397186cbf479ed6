import { memo } from "react";
import { useStore } from "zustand";
import type { Block } from "../api/generated";
import { Boundary } from "../parts/components/Boundary";
import { Callout } from "../parts/components/Callout";
import { Markdown } from "../parts/markdown/Markdown";
import { Refusal } from "../parts/refusals/Refusal";
import { ButtonBlock, StrayCommand } from "./ButtonBlock";
import { Chart } from "./Chart";
import { Checklist, Choice, TextInput, Toggle } from "./controls";
import { Figures, Output, Picture, Progress, TableBlock } from "./displays";
import { type LiveSlate, SlateContext } from "./live";
import styles from "./SlatePanel.module.css";

const CANNOT_SHOW = <Callout tone="error">Respool could not draw this block. Ask the agent to write it again.</Callout>;

export const SlatePanel = memo(({ live }: { live: LiveSlate }) => {
  const { slate, error } = useStore(live.store);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: A slate without controls has to scroll by keyboard too.
    <aside className={styles.slate} aria-label="Slate" tabIndex={0}>
      {error && <Refusal error={error} onRetry={live.refresh} />}
      <SlateContext value={live}>
        {slate?.running
          .filter((id) => !slate.blocks.some((block) => block.id === id && block.type === "button"))
          .map((id) => (
            <div key={id} className={styles.block}>
              <StrayCommand id={id} />
            </div>
          ))}
        {slate?.blocks.map((block) => (
          <div key={block.id} className={styles.block} data-block={block.type}>
            <Boundary fallback={CANNOT_SHOW}>
              <BlockView block={block} />
            </Boundary>
          </div>
        ))}
      </SlateContext>
    </aside>
  );
});

const BlockView = memo(({ block }: { block: Block }) => {
  switch (block.type) {
    case "markdown":
      return <Markdown text={block.text} />;
    case "checklist":
      return <Checklist block={block} />;
    case "progress":
      return <Progress block={block} />;
    case "figures":
      return <Figures block={block} />;
    case "table":
      return <TableBlock block={block} />;
    case "chart":
      return <Chart block={block} />;
    case "image":
      return <Picture block={block} />;
    case "choice":
      return <Choice block={block} />;
    case "input":
      return <TextInput block={block} />;
    case "toggle":
      return <Toggle block={block} />;
    case "button":
      return <ButtonBlock block={block} />;
    case "output":
      return <Output block={block} />;
  }
});
