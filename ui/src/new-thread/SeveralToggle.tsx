import { Split } from "lucide-react";
import { useState } from "react";
import { Button } from "../parts/components/Button";
import { useChoices } from "./choices";
import styles from "./NewThread.module.css";

interface Props {
  on: boolean;
  /** Why the folder can have no attempts. The button can still be pressed then, and says why. */
  unavailable?: string;
  onToggled: () => void;
}

export function SeveralToggle({ on, unavailable, onToggled }: Props) {
  const [explains, setExplains] = useState(false);
  const reason = on ? undefined : unavailable;

  function toggle() {
    useChoices.setState({ several: !on });
    onToggled();
  }

  return (
    <div className={styles.several}>
      <Button
        look="quiet"
        small
        icon={Split}
        aria-pressed={on}
        aria-disabled={Boolean(reason)}
        title={reason ?? "Send the prompt to two to four agents or models, and compare what they do"}
        onClick={() => (reason ? setExplains(true) : toggle())}
      >
        Try it several ways
      </Button>
      {reason && explains && (
        <p className={styles.note} role="status">
          {reason}
        </p>
      )}
    </div>
  );
}
