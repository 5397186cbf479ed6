import { Split } from "lucide-react";
import { useState } from "react";
import { Button } from "../parts/components/Button";
import { useChoices } from "./choices";
import styles from "./NewThread.module.css";

/** `unavailable` is why the folder can have no attempts. It can still be pressed then, which says why. */
export function SeveralToggle({ on, unavailable }: { on: boolean; unavailable?: string }) {
  const [explains, setExplains] = useState(false);
  const reason = on ? undefined : unavailable;
  return (
    <div className={styles.several}>
      <Button
        look="quiet"
        small
        icon={Split}
        aria-pressed={on}
        aria-disabled={Boolean(reason)}
        title={reason ?? "Send the prompt to two to four agents or models, and compare what they do"}
        onClick={() => (reason ? setExplains(true) : useChoices.setState({ several: !on }))}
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
