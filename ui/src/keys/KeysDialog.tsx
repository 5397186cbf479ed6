import { RotateCcw, X } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { actionWith, bind, keyOf, resetKeys, useOwnKeys } from "../parts/actions/bindings";
import { type Action, allActions, GROUPS } from "../parts/actions/registry";
import { Button, IconButton } from "../parts/components/Button";
import { Callout } from "../parts/components/Callout";
import { Key } from "../parts/components/Key";
import { type Chord, chordLabel, chordOf, chordProblem } from "../parts/lib/chord";
import { Dialog } from "../parts/overlays/Dialog";
import { type DialogProps, showDialog } from "../parts/overlays/dialogs";
import { FIXED_KEYS } from "./fixedKeys";
import styles from "./KeysDialog.module.css";

export function showKeys() {
  showDialog((close) => <KeysDialog onClose={close} />);
}

/** The action that is getting a new key. Without a `clash`, the next key that is pressed is tried. */
interface Change {
  action: Action;
  problem?: string;
  clash?: { chord: Chord; holder: Action };
}

export function KeysDialog({ onClose }: DialogProps) {
  const changed = Object.values(useOwnKeys()).some((chord) => chord !== undefined);
  const [change, setChange] = useState<Change>();
  return (
    <Dialog
      title="Keys"
      subtitle="Choose an action’s key to change it."
      size="large"
      steady="tall"
      closeLabel="Close"
      aside={changed && <Button onClick={resetKeys}>Reset all keys</Button>}
      onEscape={change && (() => setChange(undefined))}
      onClose={onClose}
    >
      {GROUPS.map((group) => {
        const actions = allActions().filter((action) => action.group === group);
        return (
          actions.length > 0 && (
            <section key={group} className={styles.group}>
              <h3>{group}</h3>
              <ul className={styles.keys}>
                {actions.map((action) => (
                  <Binding
                    key={action.id}
                    action={action}
                    change={change?.action === action ? change : undefined}
                    onChange={setChange}
                  />
                ))}
              </ul>
            </section>
          )
        );
      })}
      {FIXED_KEYS.map(({ place, keys }) => (
        <section key={place} className={styles.group}>
          <h3>{place}</h3>
          <ul className={styles.keys}>
            {keys.map(([chord, effect]) => (
              <li key={chord} className={styles.line}>
                <span>{effect}</span>
                <Key chord={chord} />
              </li>
            ))}
          </ul>
        </section>
      ))}
    </Dialog>
  );
}

interface BindingProps {
  action: Action;
  change: Change | undefined;
  onChange: (change: Change | undefined) => void;
}

function Binding({ action, change, onChange }: BindingProps) {
  const chord = keyOf(action);
  const clash = change?.clash;
  const listening = change && !clash;

  const button = useRef<HTMLButtonElement>(null);

  function finish() {
    // The button that was pressed may be about to go.
    button.current?.focus();
    onChange(undefined);
  }

  function settle(wanted: Chord | null) {
    bind(action, wanted);
    finish();
  }

  function propose(wanted: Chord) {
    const problem = chordProblem(wanted);
    const holder = actionWith(wanted);
    if (problem) onChange({ action, problem });
    else if (holder && holder !== action) onChange({ action, clash: { chord: wanted, holder } });
    else settle(wanted);
  }

  function onKeyDown(event: KeyboardEvent) {
    const pressed = listening && chordOf(event.nativeEvent);
    if (!pressed || ["Tab", "Shift+Tab", "Escape"].includes(pressed)) return;
    event.preventDefault();
    propose(pressed);
  }

  return (
    <li>
      <div className={styles.line}>
        <span>{action.title}</span>
        <Button
          ref={button}
          small
          aria-label={`${action.title}: ${listening ? "press the new key" : chord ? chordLabel(chord) : "no key"}`}
          data-listening={listening}
          onClick={(event) => {
            // Safari gives no button the focus on a click.
            event.currentTarget.focus();
            onChange(listening ? undefined : { action });
          }}
          onKeyDown={onKeyDown}
          onBlur={() => listening && onChange(undefined)}
        >
          {listening ? "Press the new key" : chord ? chordLabel(chord) : "No key"}
        </Button>
        {chord !== action.key && (
          <IconButton
            icon={RotateCcw}
            label={`Reset ${action.title} to ${chordLabel(action.key)}`}
            onClick={() => propose(action.key)}
          />
        )}
        {chord && <IconButton icon={X} label={`Remove the key of ${action.title}`} onClick={() => settle(null)} />}
      </div>
      {change?.problem && (
        <Callout tone="warning" urgent>
          {change.problem}
        </Callout>
      )}
      {clash && (
        <Callout
          tone="warning"
          urgent
          actions={
            <>
              <Button small onClick={() => settle(clash.chord)}>
                Use it here
              </Button>
              <Button small onClick={finish}>
                Leave it
              </Button>
            </>
          }
        >
          {chordLabel(clash.chord)} is the key of “{clash.holder.title}”, which would be left without one.
        </Callout>
      )}
    </li>
  );
}
