import * as Menu from "@radix-ui/react-dropdown-menu";
import { Check, ChevronDown, type LucideIcon, RefreshCw } from "lucide-react";
import { type ReactNode, use, useRef } from "react";
import type { Reading } from "../../api/useCall";
import { Waiting } from "../components/Spinner";
import { WithCode } from "../components/WithCode";
import { focusComposer } from "../lib/focus";
import { sentence } from "../lib/sentence";
import { BlockConfirm } from "../overlays/Dialog";
import menu from "../overlays/Menu.module.css";
import { menuLayer } from "../overlays/menuLayer";
import { attempt } from "../refusals/attempt";
import styles from "./Picker.module.css";

export interface Choices {
  label: string;
  value: string;
  /** The value in a word or two, which makes sense without the label. Empty where a field beside it shows the value. */
  shown: string;
  /** A `brief` one shows one line under its label, and the rest to the pointer. */
  choices: { value: string; label: string; description?: string; unavailable?: string; brief?: boolean }[];
  choose: (value: string) => unknown;
}

interface Props {
  option: Choices;
  icon?: LucideIcon;
  /** What the running turn goes by, since it goes on as it began. Absent while none runs. */
  running?: Pick<Choices, "value" | "shown">;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  /** More items, under the choices. */
  children?: ReactNode;
}

export function Picker({ option, icon: Icon, running, open, onOpenChange, children }: Props) {
  const { label, value, shown, choices, choose } = option;
  const trigger = useRef<HTMLButtonElement>(null);
  // A dialog hides all that is outside it.
  const inDialog = use(BlockConfirm) !== undefined;
  const now = running && running.value !== value ? running : undefined;
  const state = now ? `${now.shown}, and ${shown} from the next turn` : shown;

  function focusPrompt(event: Event) {
    event.preventDefault();
    const dialog = trigger.current?.closest("[role=dialog]");
    // Unless a click elsewhere closed it, and put the focus there.
    if (![document.body, dialog].includes(document.activeElement)) return;
    if (dialog) dialog.querySelector("textarea")?.focus();
    else focusComposer();
  }

  const content = (
    <Menu.Content
      className={`${menu.menu} ${styles.menu}`}
      side={inDialog ? "bottom" : "top"}
      align={shown ? "start" : "end"}
      sideOffset={6}
      collisionPadding={8}
      loop
      onCloseAutoFocus={focusPrompt}
    >
      <Menu.Label className={styles.note}>{running ? `${label}, from the next turn` : label}</Menu.Label>
      <Menu.RadioGroup
        value={value}
        onValueChange={(chosen) => attempt(`Could not change the ${label.toLowerCase()}`, async () => choose(chosen))}
      >
        {choices.map((choice) => (
          <Choice key={choice.value} {...choice} />
        ))}
      </Menu.RadioGroup>
      {children && choices.length > 0 && <Menu.Separator className={menu.separator} />}
      {children}
    </Menu.Content>
  );
  return (
    <Menu.Root modal={false} open={open} onOpenChange={onOpenChange}>
      <Menu.Trigger
        ref={trigger}
        className={styles.trigger}
        aria-label={state ? `${label}: ${state}` : label}
        title={now ? state : label}
        data-value={`${label}:${(now ?? option).value}`}
      >
        {Icon && <Icon className={styles.icon} />}
        {shown && <span className="one-line">{now ? `${now.shown} → ${shown}` : shown}</span>}
        <ChevronDown />
      </Menu.Trigger>
      {inDialog ? content : <Menu.Portal container={menuLayer}>{content}</Menu.Portal>}
    </Menu.Root>
  );
}

function Choice({ value, label, description, unavailable, brief }: Choices["choices"][number]) {
  const detail = unavailable ? sentence(unavailable) : description;
  return (
    <Menu.RadioItem className={`${menu.item} ${styles.choice}`} value={value} disabled={Boolean(unavailable)}>
      <div>
        <span>{label}</span>
        {detail && (
          <p className={brief ? "one-line" : undefined} title={brief ? detail : undefined}>
            <WithCode text={detail} />
          </p>
        )}
      </div>
      <Menu.ItemIndicator asChild>
        <Check />
      </Menu.ItemIndicator>
    </Menu.RadioItem>
  );
}

export function PickerItem({ icon: Icon, label, run }: { icon: LucideIcon; label: string; run: () => void }) {
  return (
    <Menu.Item className={menu.item} onSelect={run}>
      <Icon />
      {label}
    </Menu.Item>
  );
}

/** For choices that the agent has to be asked for. */
export function RefreshItem({ source }: { source: Pick<Reading<unknown>, "loading" | "error" | "reload"> }) {
  return (
    <>
      {source.error && !source.loading && (
        <p className={styles.note} role="alert">
          {sentence(source.error.message)}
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
  );
}
