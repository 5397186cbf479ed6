import * as Menu from "@radix-ui/react-dropdown-menu";
import { Check, ChevronDown, RefreshCw } from "lucide-react";
import type { Reading } from "../api/useCall";
import { Waiting } from "../parts/components/Spinner";
import { WithCode } from "../parts/components/WithCode";
import { focusComposer } from "../parts/lib/focus";
import menu from "../parts/overlays/Menu.module.css";
import { menuLayer } from "../parts/overlays/menuLayer";
import { attempt } from "../parts/refusals/attempt";
import type { Option } from "./options";
import styles from "./Picker.module.css";

interface Props {
  option: Option;
  open: boolean;
  /** Where the choices come from, if they have to be asked for. */
  source?: Pick<Reading<unknown>, "loading" | "error" | "reload">;
  /** Whether a turn is running, which goes on as it began. */
  working: boolean;
  onOpenChange: (open: boolean) => void;
}

export function Picker({ option, open, source, working, onOpenChange }: Props) {
  const { name, label, value, shown, choices, choose } = option;
  return (
    <Menu.Root modal={false} open={open} onOpenChange={onOpenChange}>
      <Menu.Trigger className={styles.trigger} aria-label={`${label}: ${shown}`} data-value={`${name}:${value}`}>
        <span className="one-line">{shown}</span>
        <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal container={menuLayer}>
        <Menu.Content
          className={`${menu.menu} ${styles.menu}`}
          side="top"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          loop
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            // Unless a click elsewhere closed it, and put the focus there.
            if (document.activeElement === document.body) focusComposer();
          }}
        >
          <Menu.Label className={styles.note}>{working ? `${label}, from the next turn` : label}</Menu.Label>
          <Menu.RadioGroup
            value={value}
            onValueChange={(chosen) => attempt(`Could not change the ${name}`, () => choose(chosen))}
          >
            {choices.map((choice) => (
              <Menu.RadioItem
                key={choice.value}
                className={`${menu.item} ${styles.choice}`}
                value={choice.value}
                disabled={Boolean(choice.unavailable)}
              >
                <div>
                  <span>{choice.label}</span>
                  {(choice.unavailable ?? choice.description) && (
                    <p>
                      <WithCode text={choice.unavailable ?? choice.description ?? ""} />
                    </p>
                  )}
                </div>
                <Menu.ItemIndicator asChild>
                  <Check />
                </Menu.ItemIndicator>
              </Menu.RadioItem>
            ))}
          </Menu.RadioGroup>
          {source && (
            <>
              <Menu.Separator className={menu.separator} />
              {source.error && !source.loading && (
                <p className={styles.note} role="alert">
                  {source.error.message}
                </p>
              )}
              <Menu.Item
                className={menu.item}
                onSelect={(event) => {
                  event.preventDefault();
                  if (!source.loading) source.reload();
                }}
              >
                {source.loading ? (
                  <Waiting>Asking the agent…</Waiting>
                ) : (
                  <>
                    <RefreshCw />
                    Refresh the list
                  </>
                )}
              </Menu.Item>
            </>
          )}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
