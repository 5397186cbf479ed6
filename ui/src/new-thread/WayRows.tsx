import { Plus, X } from "lucide-react";
import { useRef, useState } from "react";
import type { ComputerId } from "../api/backend";
import type { AgentInfo } from "../api/generated";
import { Button, IconButton } from "../parts/components/Button";
import { OptionPickers } from "../parts/prompt/OptionPickers";
import type { OptionName } from "../parts/prompt/options";
import { AgentPicker } from "./AgentPicker";
import styles from "./NewThread.module.css";
import { FEWEST_WAYS, MOST_WAYS, type WayRow, type Ways } from "./useWays";

interface Props {
  computer: ComputerId;
  agents: AgentInfo[];
  ways: Ways;
  /** The files that each attempt begins with, for the end of a sentence. */
  files: string;
}

/** A row of pickers for each attempt, and what starting them will do. */
export function WayRows({ computer, agents, ways, files }: Props) {
  const { rows, field } = ways;
  const root = useRef<HTMLDivElement>(null);

  // The button that was pressed may be about to go.
  function changeCount(change: () => void) {
    change();
    root.current?.closest("form")?.querySelector("textarea")?.focus();
  }

  return (
    <>
      <div ref={root} className={styles.ways}>
        {rows.map((row, index) => (
          <fieldset key={index} aria-label={`Attempt ${index + 1}`}>
            <b>{index + 1}</b>
            <AgentPicker
              computer={computer}
              agents={agents}
              chosen={row.info}
              onChoose={(agent) => agent !== row.agent && ways.choose(index, agent)}
            />
            <Options row={row} />
            {rows.length > FEWEST_WAYS && (
              <IconButton
                icon={X}
                label={`Remove attempt ${index + 1}`}
                onClick={() => changeCount(() => ways.remove(index))}
              />
            )}
          </fieldset>
        ))}
        {rows.length > 0 && rows.length < MOST_WAYS && (
          <Button look="quiet" small icon={Plus} onClick={() => changeCount(ways.add)}>
            Add an attempt
          </Button>
        )}
      </div>
      <p className={styles.note}>
        Each attempt gets a worktree of its own, with {files}.{" "}
        {field.runsScripts ? "Each runs the prompt as a script." : "Each uses its own agent’s quota."}
      </p>
    </>
  );
}

function Options({ row: { options, catalog } }: { row: WayRow }) {
  const [open, setOpen] = useState<OptionName>();
  return <OptionPickers options={options} catalog={catalog} open={open} setOpen={setOpen} />;
}
